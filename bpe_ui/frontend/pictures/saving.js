// Saving a picture of the page as an SVG or a PNG file.

import { saveFile } from "../elements.js";
import { traceToSvg } from "./tracing.js";

/** @import { Traced } from "./tracing.js" */

/** @typedef {{name: string, element: HTMLElement}} Picture */

const SLIDE_WIDTH = 1920; // pixels that a PNG aims for, at 2 to 4 times its size on screen
const LONGEST_SIDE = 16_384; // a phone's canvas has this limit, and the next
const LARGEST_AREA = 4096 * 4096;

/**
 * @param {Picture} picture
 * @param {string} format "SVG" or "PNG".
 * @returns {Promise<string>} What happened, for the visitor.
 */
export async function savePicture({ name, element }, format) {
  await drawnInFull(element);
  const caveat = document.querySelector(".note.partial") && "Only the commonest words";
  const title = [name, stepOf(element), caveat].filter(Boolean).join(". ");
  const drawn = withExportCopy(element, (copy) => traceToSvg(copy, title));
  const file =
    format === "SVG" ? new Blob([drawn.svg], { type: "image/svg+xml" }) : await png(drawn);
  if (!file) return "This picture is too large for a PNG. Save it as SVG, or use a shorter text.";
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["picture"];
  const fileName = `${words.join("-")}.${format.toLowerCase()}`;
  saveFile(file, fileName);
  return `Saved as ${fileName}`;
}

/**
 * A player draws its curves only when they come into view, or when it is asked to.
 * @param {HTMLElement} picture
 */
async function drawnInFull(picture) {
  /** @type {Promise<void>[]} */
  const work = [];
  picture.dispatchEvent(new CustomEvent("lab-draw", { bubbles: true, detail: work }));
  await Promise.all(work);
  if (work.length > 0 && !picture.querySelector("svg")) throw new Error("The curve is not drawn.");
}

/**
 * @param {Traced} drawn
 * @returns {Promise<Blob | null>} Null if it could only be made smaller than it is on screen.
 */
async function png({ svg, width, height }) {
  const scale = Math.min(
    Math.max(2, Math.min(4, Math.ceil(SLIDE_WIDTH / width))),
    LONGEST_SIDE / Math.max(width, height),
    Math.sqrt(LARGEST_AREA / (width * height)),
  );
  if (scale < 1) return null;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = Math.floor(width * scale);
  canvas.height = Math.floor(height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/**
 * Such as "Step 3", for a picture that belongs to a player.
 * @param {Element} element
 */
function stepOf(element) {
  const spoken = element.closest(".player")?.querySelector(".say .unseen")?.textContent;
  return spoken?.replace(/\.\s*$/, "") ?? "";
}

// A copy of a picture, laid out for a white slide by pictures.css. The page itself is not touched.

const WIDENINGS = 12; // several rounds, since a box in one of two columns gains only half each time
const ARIAL_SIZE = 0.9; // at this size, Arial fits where Plotly left room for the page's font
const BEFORE_STYLES = `position top left width height box-sizing padding border-top border-right
  border-bottom border-left border-radius background-color font-size font-weight line-height
  overflow-wrap`.split(/\s+/);

/**
 * The copy is gone before the browser next paints, so nobody sees it.
 * @template Result
 * @param {HTMLElement} picture
 * @param {(copy: HTMLElement) => Result} read
 */
function withExportCopy(picture, read) {
  const outermost = picture.closest(".lab") ?? picture;
  const copy = /** @type {HTMLElement} */ (picture.cloneNode(true));
  copy.classList.add("copied");
  const holder = document.createElement("div");
  holder.className = "lab-export";
  holder.style.width = `${picture.getBoundingClientRect().width}px`;
  holder.append(withAncestors(copy, picture, outermost));
  keepChartSizes(picture, copy);
  sharpenHeatMaps(picture, copy);
  outermost.after(holder);
  try {
    widen(holder);
    makeBeforesReal(holder);
    return read(copy);
  } finally {
    holder.remove();
  }
}

/**
 * Style rules name a picture's ancestors, so the copy gets them too, with no boxes of their own.
 * @param {HTMLElement} copy
 * @param {Element} original
 * @param {Element} outermost
 * @returns {HTMLElement}
 */
function withAncestors(copy, original, outermost) {
  const parent = original.parentElement;
  if (original === outermost || !parent) return copy;
  const shell = /** @type {HTMLElement} */ (parent.cloneNode());
  shell.style.setProperty("display", "contents", "important");
  shell.append(copy);
  return withAncestors(shell, parent, outermost);
}

/**
 * A chart is not drawn again, so it needs the room that it has on the page.
 * @param {HTMLElement} picture
 * @param {HTMLElement} copy
 */
function keepChartSizes(picture, copy) {
  const charts = picture.querySelectorAll(".js-plotly-plot");
  for (const [index, chart] of copy.querySelectorAll("div.js-plotly-plot").entries()) {
    const { width, height } = charts[index].getBoundingClientRect();
    chart.setAttribute("style", `flex: none; width: ${width}px; height: ${height}px`);
  }
  for (const text of copy.querySelectorAll("text")) {
    const size = Number.parseFloat(text.style.fontSize);
    if (size) text.style.fontSize = `${size * ARIAL_SIZE}px`;
  }
}

/**
 * Plotly stretches one pixel over each cell. Other programs would blur it, and so invent colours.
 * @param {HTMLElement} picture
 * @param {HTMLElement} copy
 */
function sharpenHeatMaps(picture, copy) {
  const copies = copy.querySelectorAll("image");
  for (const [index, image] of picture.querySelectorAll("image").entries()) {
    const canvas = document.createElement("canvas");
    canvas.width = 2 * image.width.baseVal.value;
    canvas.height = 2 * image.height.baseVal.value;
    const context = canvas.getContext("2d");
    if (!context) return;
    context.imageSmoothingEnabled = false;
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    copies[index].removeAttribute("href");
    copies[index].setAttribute("xlink:href", canvas.toDataURL()); // the name that old programs know
  }
}

/**
 * Widens the copy until no box has to scroll sideways.
 * @param {HTMLElement} holder
 */
function widen(holder) {
  const boxes = [...holder.querySelectorAll(".scroll, .body, .cut")];
  for (let round = 0; round < WIDENINGS; round++) {
    const hidden = Math.max(0, ...boxes.map((box) => box.scrollWidth - box.clientWidth));
    if (hidden <= 1) return;
    holder.style.width = `${holder.offsetWidth + hidden}px`;
  }
}

/**
 * A tree's branches and the names of aligned rows are `::before` boxes, which cannot be measured.
 * @param {HTMLElement} holder
 */
function makeBeforesReal(holder) {
  const made = [...holder.querySelectorAll(".branches > .tree, .cell")].map((owner) => {
    const style = getComputedStyle(owner, "::before");
    const box = document.createElement("span");
    for (const name of BEFORE_STYLES) box.style.setProperty(name, style.getPropertyValue(name));
    box.textContent = owner.getAttribute("data-name");
    return { owner, box };
  });
  // Add them after all are measured, or the browser would lay the picture out again for each.
  for (const { owner, box } of made) owner.append(box);
}
