// The table's sounds, made on the spot: there are no recordings to load.

const VOLUME = 0.16;
let audio;

/** A browser lets sound begin only during a tap or a key press, so call this from one. */
export function wakeSounds() {
  audio ??= new AudioContext();
  audio.resume();
}

function envelope(delay, seconds, volume) {
  const [gain, start] = [audio.createGain(), audio.currentTime + delay];
  gain.gain.setValueAtTime(VOLUME * volume, start);
  gain.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  gain.connect(audio.destination);
  return [gain, start];
}

function tone(hertz, delay, seconds, volume = 1) {
  const [gain, start] = envelope(delay, seconds, volume);
  const oscillator = new OscillatorNode(audio, { type: "triangle", frequency: hertz });
  oscillator.connect(gain);
  oscillator.start(start);
  oscillator.stop(start + seconds);
}

function rustle(hertz, delay, seconds) {
  const [gain, start] = envelope(delay, seconds, 2);
  const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * seconds), audio.sampleRate);
  buffer.getChannelData(0).forEach((_, index, samples) => (samples[index] = Math.random() * 2 - 1));
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency: hertz })).connect(gain);
  source.start(start);
}

const tune = (notes, gap, ring) => notes.forEach((hertz, index) => tone(hertz, index * gap, ring));
const fanfare = () => tune([523, 659, 784, 1047], 0.09, 0.5);

const SOUNDS = {
  card: () => rustle(1800, 0, 0.09),
  win: () => [2900, 3400, 3100].forEach((hertz, index) => tone(hertz, 0.15 + index * 0.07, 0.05, 0.6)),
  bust: () => tune([220, 165], 0.14, 0.3),
  blackjack: fanfare,
  charlie: fanfare,
  ruling: () => tune([880, 660], 0.16, 0.45),
  shuffle: () => Array.from({ length: 12 }, (_, index) => rustle(2400, index * 0.04, 0.04)),
  winner: () => tune([392, 523, 659, 784, 659, 784, 1047], 0.13, 0.7),
};

/** Each kind once. A sleeping context would save them all up for later, so it gets none. */
export function playSounds(kinds) {
  if (audio?.state === "running") new Set(kinds).forEach((kind) => SOUNDS[kind]?.());
}
