// Fingers: coming down previews a target, leaving taps it. A tap names the frame that the finger came down on.
import { SNAP } from "./look.js";

const PREVIEW_EVERY = 50; // milliseconds, so that a sliding finger stays within the table's limit

// `shown` returns the frame on the screen, with its size and targets.
export function listen(element, shown, send) {
  let finger = null;
  let previewed = null;
  let resting = 0;

  function preview() {
    const key = finger?.key ?? null;
    if (resting || key === previewed) return;
    send({ do: "preview", key: (previewed = key) });
    resting = setTimeout(() => ((resting = 0), preview()), PREVIEW_EVERY);
  }

  function spot(event) {
    const box = element.getBoundingClientRect();
    const scale = finger.view.size[0] / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }

  function keyUnder(event) {
    return keyAt(finger.view.targets, ...spot(event));
  }

  function slide(event) {
    if (event.pointerId !== finger?.id) return;
    finger.key = keyUnder(event);
    preview();
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button || !shown()) return;
    finger = { id: event.pointerId, view: shown() }; // the latest finger counts, so a palm blocks nothing
    element.setPointerCapture(event.pointerId);
    slide(event);
  });
  element.addEventListener("pointermove", slide);
  element.addEventListener("pointerup", (event) => {
    if (event.pointerId !== finger?.id) return;
    const [key, [x, y], { frame }] = [keyUnder(event), spot(event), finger.view];
    finger = null;
    if (key === null) return preview();
    previewed = null;
    send({ do: "tap", frame, key, x: Math.round(x), y: Math.round(y) });
  });
  element.addEventListener("pointercancel", () => ((finger = null), preview()));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  // A keyboard or a screen reader clicks without a pointer.
  element.addEventListener("click", (event) => {
    const key = event.target.dataset.key;
    if (key && !event.detail && shown()) send({ do: "tap", frame: shown().frame, key });
  });
}

// The topmost target under a point; from a gap, the nearest that snaps.
function keyAt(targets, x, y) {
  let [nearest, least] = [null, SNAP];
  for (const [key, left, top, w, h, snaps] of [...targets].reverse()) {
    const distance = Math.hypot(Math.max(left - x, 0, x - left - w), Math.max(top - y, 0, y - top - h));
    if (distance === 0) return key;
    if (snaps && distance <= least) [nearest, least] = [key, distance];
  }
  return nearest;
}
