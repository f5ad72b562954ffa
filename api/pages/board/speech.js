// Spoken calls. Only voices on the device itself are used: the others send the words to a server.

const KEY = "upcard-speak";

/** Wires the switch and returns speak(calls), which reads each foul out once. */
export function speaker(button) {
  const spoken = new Set();
  const voices = () => window.speechSynthesis?.getVoices().filter((v) => v.localService && /^en/i.test(v.lang)) ?? [];
  const isOn = () => button.getAttribute("aria-pressed") === "true";
  let firstState = true;

  function say(text) {
    const utterance = new SpeechSynthesisUtterance(text.replace(/(\d):(\d)/g, "$1 to $2"));
    utterance.voice = voices().find((voice) => voice.default) ?? voices()[0];
    speechSynthesis.speak(utterance);
  }

  const offer = () => (button.hidden = !voices().length);
  window.speechSynthesis?.addEventListener("voiceschanged", offer);
  offer();
  button.setAttribute("aria-pressed", localStorage.getItem(KEY) === "true");
  button.onclick = () => {
    button.setAttribute("aria-pressed", !isOn());
    localStorage.setItem(KEY, isOn());
    if (isOn()) say("Calls will be spoken.");
  };

  return (calls, night) => {
    for (const { level, round, key, message } of calls) {
      const id = `${night} ${round} ${key}`;
      if (level !== "foul" || spoken.has(id)) continue;
      spoken.add(id);
      if (isOn() && !firstState && !button.hidden) say(message);
    }
    firstState = false;
  };
}
