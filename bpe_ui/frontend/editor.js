// The lab's editor: a text area over a coloured copy of its text. The editors made for Streamlit
// live in frames, where a reload loses what was typed last. This one stores every key.

import { addElement, findAs, findIn } from "./dom.js";
import { readCode, writeCode } from "./keeping/storage.js";
import { lasting } from "./streamlit_compat.js";

/**
 * @typedef {object} EditorData
 * @property {string} step
 * @property {string} starter
 * @property {Record<string, string>} code Python's copy, by step.
 * @property {string} opened Changes when Python replaces code, as by opening a file.
 */

const INDENT = "    ";
const REPORT_MS = 1500;
const SYNTAX =
  /(#.*)|("""[\s\S]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\b(and|as|break|class|continue|def|del|elif|else|except|for|from|if|import|in|is|lambda|not|or|pass|raise|return|try|while|with|yield|None|True|False)\b|[^\s"'#]\w*|[\s\S]/g;
const EDITOR_HTML = `<div class="lab editor"><div class="pane"><div class="sheet"><pre aria-hidden="true"></pre>
  <textarea aria-label="Your code" aria-describedby="editor-keys" spellcheck="false"
    autocapitalize="off" autocomplete="off" autocorrect="off"></textarea></div></div>
  <div class="under"><button class="primary">Run</button>
  <span class="aside" id="editor-keys">Ctrl-Enter runs. Tab indents. Esc, then Tab, leaves.</span></div></div>`;

class Editor {
  closing = new AbortController();
  #timer = 0;
  #reported = "";
  #isLeaving = false; // Esc was pressed, so Tab moves the focus
  /** @type {Record<string, string>} What was typed here, in case the browser stores nothing. */
  #unstored = {};

  /** @param {LabComponent<EditorData>} component */
  constructor(component) {
    this.component = component;
    const root = addElement(component.parentElement, EDITOR_HTML);
    this.area = findAs(HTMLTextAreaElement, root, "textarea");
    this.copy = findIn(root, "pre");
    this.button = findIn(root, "button");
    this.closing.signal.onabort = () => root.remove();
    this.#listen();
    this.button.onclick = () => this.#startRun();
    this.button.onblur = () => this.#report();
  }

  #listen() {
    this.area.oninput = () => this.#typed();
    this.area.onkeydown = (event) => this.#pressed(event);
    this.area.onblur = ({ relatedTarget }) => relatedTarget !== this.button && this.#report();
  }

  /** A new text area, or Undo would bring back what was deleted in another step. */
  #changeStep() {
    const old = this.area;
    old.onblur = null;
    this.area = /** @type {HTMLTextAreaElement} */ (old.cloneNode());
    old.replaceWith(this.area);
    this.#listen();
    const isOnSteps = document.activeElement?.closest(".st-key-lab-steps");
    if (!isOnSteps && matchMedia("(hover)").matches) this.area.focus({ preventScroll: true });
  }

  get #code() {
    return { ...this.component.data.code, ...readCode(), ...this.#unstored };
  }

  /** @param {LabComponent<EditorData>} component */
  update(component) {
    const { data } = component;
    const { dataset } = document.body; // it outlives an editor that Streamlit mounts again
    if (data.opened !== (dataset.labOpened ?? data.opened)) this.#store(data.code);
    dataset.labOpened = data.opened;
    if (data.step !== this.component.data.step) this.#changeStep();
    this.component = component;
    const text = this.#code[data.step] ?? data.starter;
    if (this.area.value !== text) this.area.value = text;
    this.#colour();
    if (!this.#timer) this.#report();
  }

  /** @param {Record<string, string>} changes */
  #store(changes) {
    const all = { ...this.#unstored, ...changes };
    this.#unstored = writeCode({ ...readCode(), ...all }) ? {} : all;
  }

  #typed() {
    this.#store({ [this.component.data.step]: this.area.value.toWellFormed() });
    this.#colour();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#report(), REPORT_MS);
  }

  #startRun() {
    this.asked = { at: Date.now(), step: this.component.data.step };
    this.button.textContent = "Running…";
    showVerdictOf(this.asked.at, this.button);
    this.#report(true);
  }

  #report(isRun = false) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const code = this.#code;
    const { data } = this.component;
    const text = JSON.stringify([code, data.opened]);
    const isKnown = Object.entries(code).every(([step, source]) => data.code[step] === source);
    if (!isRun && (isKnown || text === this.#reported)) return;
    this.#reported = text;
    this.component.setStateValue("typed", { code, opened: data.opened, run: this.asked });
  }

  #colour() {
    const lines = [document.createElement("div")];
    for (const [text, ...kinds] of this.area.value.matchAll(SYNTAX)) {
      const kind = ["comment", "string", "keyword"][kinds.findIndex(Boolean)];
      text.split("\n").forEach((part, place) => {
        if (place) lines.push(document.createElement("div"));
        const span = Object.assign(document.createElement("span"), { className: kind });
        span.textContent = part;
        lines.at(-1)?.append(kind ? span : part);
      });
    }
    this.copy.replaceChildren(...lines);
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const { key, shiftKey } = event;
    const { value, selectionStart: start, selectionEnd: end } = this.area;
    const lineStart = start ? value.lastIndexOf("\n", start - 1) + 1 : 0;
    const before = value.slice(lineStart, start);
    const wasLeaving = this.#isLeaving;
    this.#isLeaving = key === "Escape" || (wasLeaving && key === "Shift");
    if (event.isComposing) return;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) this.#startRun();
    else if (key === "Enter") {
      const deeper = /:\s*$/.test(before) ? INDENT : "";
      this.#replace(start, end, `\n${before.match(/^\s*/)?.[0]}${deeper}`);
    } else if (key === "Backspace" && start === end && /^( {4})+$/.test(before)) {
      this.#replace(start - INDENT.length, end, "");
    } else if (key !== "Tab" || wasLeaving) return;
    else if (start === end && !shiftKey) this.#replace(start, end, INDENT.slice(before.length % 4));
    else {
      const stop = start === end ? lineStart + value.slice(lineStart).search(/$/m) : end;
      const old = value.slice(lineStart, stop);
      const lines = shiftKey ? old.replace(/^ {1,4}/gm, "") : old.replace(/^(?=.)/gm, INDENT);
      this.#replace(lineStart, stop, lines);
      if (start !== end) this.area.setSelectionRange(lineStart, lineStart + lines.length);
    }
    event.preventDefault();
  }

  /** @type {(start: number, end: number, text: string) => void} */
  #replace = (start, end, text) => {
    this.area.setSelectionRange(start, end);
    // Only this old call keeps the browser's own Undo working.
    if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
  };
}

/**
 * Waits for the page to answer that run, and brings the answer into view.
 * @param {number} run
 * @param {HTMLElement} button
 */
function showVerdictOf(run, button) {
  const watcher = new MutationObserver(() => {
    const end = /** @type {HTMLElement | null} */ (document.querySelector("[data-ran]"));
    if (Number(end?.dataset.ran ?? 0) < run && button.isConnected) return;
    watcher.disconnect();
    button.textContent = "Run";
    document.querySelector(".diagnosis")?.scrollIntoView({ block: "nearest" });
  });
  watcher.observe(document.body, { childList: true, subtree: true });
}

export default lasting(Editor);
