// A text area that reports while it is typed in, which Streamlit's own does not.

import { textArea } from "./text_area.js";

/** @typedef {{label: string, param: string, text: string, rows: number, revision: unknown}} BoxData */

/**
 * What lasts from one run of the page to the next.
 * @typedef {{data?: BoxData, timer?: number, isEdited: boolean, closing: AbortController}} Typing
 */

/** @type {WeakMap<HTMLElement, Typing>} */
const typingIn = new WeakMap();

/** @param {LabComponent<BoxData>} component */
export default function renderTextBox({ parentElement, data, setStateValue }) {
  const box = textArea(parentElement, data.label);
  const typing = typingIn.get(parentElement) ?? startTyping(box);
  typingIn.set(parentElement, typing);
  box.rows = data.rows;

  // While a person types, Python's copy is the older one.
  const isBusy = document.activeElement === box || typing.timer !== undefined;
  const isPushed = String(data.revision) !== String(typing.data?.revision);
  if (isPushed || (!isBusy && data.text !== typing.data?.text)) {
    box.value = data.text;
    typing.isEdited = false;
  }
  typing.data = data;

  function report() {
    if (typing.timer === undefined) return;
    clearTimeout(typing.timer);
    typing.timer = undefined;
    setStateValue("typed", { text: box.value.toWellFormed(), sent: Date.now() });
  }
  box.oninput = () => {
    typing.isEdited = true;
    typing.timer ??= setTimeout(report, box.value.length > 20_000 ? 500 : 120);
  };
  box.onblur = report; // the page must have the text before it acts on a click elsewhere
  return () => {
    typingIn.delete(parentElement);
    typing.closing.abort();
  };
}

/** @param {HTMLTextAreaElement} box */
function startTyping(box) {
  /** @type {Typing} */
  const typing = { isEdited: false, closing: new AbortController() };
  addEventListener(
    "lab-collect",
    ({ detail }) => {
      if (typing.isEdited && typing.data && box.value !== typing.data.text)
        detail[typing.data.param] = box.value.toWellFormed();
    },
    { signal: typing.closing.signal },
  );
  return typing;
}
