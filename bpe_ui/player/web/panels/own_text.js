// The visitor's own text, and how it is cut at this step.

import { textPicture } from "../frames.js";
import { leaveBoxOn } from "../input/focus.js";
import { setText } from "../loading.js";
import { refresh } from "../transport.js";
import { addElement, fillHtml, findAs, findIn, setTitle } from "./dom.js";

/** @import { Panel, Player } from "../state.js" */

const OWN_TEXT_HTML = `
  <section class="own">
    <label><h2></h2><textarea rows="2" dir="auto" spellcheck="false"></textarea></label>
    <div class="cut" tabindex="0"></div>
  </section>`;

/**
 * @param {Player} player
 * @param {Element} parent
 * @returns {Panel}
 */
export function ownTextPanel(player, parent) {
  const { state } = player;
  const section = addElement(parent, OWN_TEXT_HTML);
  const box = findAs(HTMLTextAreaElement, section, "textarea");
  const cut = findIn(section, ".cut");

  box.addEventListener("input", () => {
    state.hasTyped = true;
    setText(player, box.value.toWellFormed()); // half of an emoji cannot be sent as UTF-8
    refresh(player);
  });
  leaveBoxOn(player, box, ["Escape"]);

  return {
    onOutline(outline) {
      setTitle(section, outline.titles.text);
      box.readOnly = Boolean(state.source?.isFixed);
    },
    onText() {
      // Writing to the box while the visitor types in it could move the caret.
      if (box.value !== state.view.text) box.value = state.view.text;
    },
    onPaint(outline) {
      const picture = textPicture(state, outline);
      if (picture !== undefined) fillHtml(cut, picture);
    },
  };
}
