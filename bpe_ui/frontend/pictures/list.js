// The pictures now on the page, each with its two buttons. It exists only while the menu is open.

import { addElement } from "../dom.js";
import { STREAMLIT } from "../streamlit_compat.js";
import { picturesOnPage } from "./finding.js";
import { savePicture } from "./saving.js";

const FORMATS = ["SVG", "PNG"];
const HINT = "Both are made for a white slide. SVG stays sharp, and you can edit its text.";
const NO_PICTURE = "There is no picture on this page now.";
const NOT_SAVED = "This picture could not be saved. Load the page again, and try once more.";

/** @param {LabComponent<null>} component */
export default function renderPictureList({ parentElement }) {
  parentElement.querySelector(".picture-list")?.remove();
  const holder = addElement(parentElement, '<div class="lab picture-list"></div>');
  const list = addElement(holder, "<ul></ul>");
  const status = addElement(holder, '<p class="aside" role="status"></p>');
  let listed = "";

  function showPictures() {
    const names = picturesOnPage().map(({ name }) => name);
    if (JSON.stringify(names) === listed) return;
    listed = JSON.stringify(names);
    list.replaceChildren(...names.map((name) => pictureRow(name, status)));
    status.textContent = names.length > 0 ? HINT : NO_PICTURE;
  }

  // The menu is at the top of the page, so it can be drawn before the pictures are.
  const watcher = new MutationObserver(() => {
    if (holder.isConnected) showPictures();
    else watcher.disconnect(); // a later run has replaced this list
  });
  const page = document.querySelector(STREAMLIT.main);
  if (page) watcher.observe(page, { childList: true, subtree: true });
  showPictures();
  return () => watcher.disconnect();
}

/**
 * @param {string} name
 * @param {HTMLElement} status
 */
function pictureRow(name, status) {
  const row = document.createElement("li");
  addElement(row, "<span></span>").textContent = name;
  for (const format of FORMATS) {
    const button = addElement(row, `<button>${format}</button>`);
    button.ariaLabel = `${name} as ${format}`;
    button.onclick = async () => {
      // Looked up now, since Streamlit may have replaced the element.
      const picture = picturesOnPage().find((each) => each.name === name);
      try {
        status.textContent = picture ? await savePicture(picture, format) : NOT_SAVED;
      } catch (error) {
        status.textContent = NOT_SAVED;
        throw error;
      }
    };
  }
  return row;
}
