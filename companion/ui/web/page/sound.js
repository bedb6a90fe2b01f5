// Plays the table's tunes. A browser allows sound only once its page has been touched.
const LOUDNESS = 0.25;
const FADE = 0.006; // seconds at each end of a note, or it would click

let audio = null;
for (const name of ["pointerup", "keydown"]) {
  addEventListener(name, () => window.AudioContext && (audio ??= new AudioContext()).resume().catch(() => {}));
}

// Each note is its hertz, or 0 for a rest, and its seconds.
export function play(notes) {
  if (audio?.state !== "running") return; // or it would sound at some later touch
  let at = audio.currentTime;
  for (const [hertz, seconds] of notes) {
    if (hertz) {
      const [tone, volume] = [new OscillatorNode(audio, { frequency: hertz }), new GainNode(audio, { gain: 0 })];
      volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(LOUDNESS, at + FADE);
      volume.gain.setValueAtTime(LOUDNESS, at + seconds - FADE).linearRampToValueAtTime(0, at + seconds);
      tone.connect(volume).connect(audio.destination);
      tone.start(at);
      tone.stop(at + seconds);
    }
    at += seconds;
  }
}
