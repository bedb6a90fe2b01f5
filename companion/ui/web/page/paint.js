// Draws the table's five shapes on a canvas. It knows nothing of the game.
import { CAPITAL, GRID, GROUND, ICONS } from "./look.js";

const pictures = new WeakMap();

export function paint(canvas, layers, scale, again) {
  const pen = canvas.getContext("2d", { alpha: false });
  pen.setTransform(1, 0, 0, 1, 0, 0);
  pen.fillStyle = GROUND;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.lineCap = pen.lineJoin = "round";
  pen.direction = "ltr";
  for (const layer of layers) {
    for (const shape of layer) SHAPES[shape[0]](pen, shape, scale, again);
  }
}

const SHAPES = {
  box(pen, [, x, y, w, h, radius, line, colour], scale) {
    // On whole pixels, edges stay crisp.
    const snap = (length) => Math.round(length * scale) / scale;
    [w, h] = [Math.max(snap(w), 1 / scale), Math.max(snap(h), 1 / scale)];
    const [left, top] = [snap(x) + line / 2, snap(y) + line / 2];
    const [right, bottom] = [left + w - line, top + h - line];
    const r = Math.max(0, Math.min(radius, w / 2, h / 2) - line / 2);
    pen.beginPath();
    pen.moveTo(left + r, top);
    pen.arcTo(right, top, right, bottom, r);
    pen.arcTo(right, bottom, left, bottom, r);
    pen.arcTo(left, bottom, left, top, r);
    pen.arcTo(left, top, right, top, r);
    pen.closePath();
    line ? stroke(pen, colour, line) : fill(pen, colour);
  },

  text(pen, [, x, y, size, width, bold, colour, text]) {
    pen.font = `${bold ? 800 : 600} ${size}px Nunito, system-ui, sans-serif`;
    pen.fillStyle = colour;
    pen.fillText(text, x, y + (size * CAPITAL) / 2, width + 1);
  },

  icon(pen, [, x, y, size, colour, name]) {
    pen.save();
    pen.transform(size / GRID, 0, 0, size / GRID, x - size / 2, y - size / 2);
    for (const [points, width, filled] of ICONS[name]) {
      trace(pen, points);
      if (filled) fill(pen, colour);
      if (width) stroke(pen, colour, width);
    }
    pen.restore();
  },

  line(pen, [, width, colour, points]) {
    trace(pen, points);
    stroke(pen, colour, width);
  },

  picture(pen, shape, scale, again) {
    const [, x, y, w, h, jpeg] = shape;
    if (!pictures.has(shape)) {
      pictures.set(shape, Object.assign(new Image(), { onload: again, src: `data:image/jpeg;base64,${jpeg}` }));
    }
    const image = pictures.get(shape);
    if (image.naturalWidth) pen.drawImage(image, x, y, w, h);
  },
};

function trace(pen, points) {
  pen.beginPath();
  // A dot is a stroke from a point to itself, which browsers leave out unless it has some length.
  points.forEach(([x, y], index) => (index ? pen.lineTo(x, y) : pen.moveTo(x - 0.01, y)));
}

function fill(pen, colour) {
  pen.fillStyle = colour;
  pen.fill();
}

function stroke(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}
