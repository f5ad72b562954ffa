"""A voice for a page. `said` lists what it began to say; with `slow` set, it finishes a line only when told to."""

VOICE = """window.said = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
    speechSynthesis.cancel = () => said.push("(cut off)");
    speechSynthesis.speak = (line) => {
        said.push(line.text);
        window.finishLine = () => line.onend?.();
        if (!window.slow) queueMicrotask(finishLine);
    };"""


def with_voice(visit, url, wide=True):
    page = visit("about:blank", wide)
    page.add_init_script(VOICE)
    page.goto(url)
    return page
