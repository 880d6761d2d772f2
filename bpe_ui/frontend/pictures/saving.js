// Saving a picture of the page as an SVG or a PNG file.

import { saveFile } from "../elements.js";
import { withExportCopy } from "./export_copy.js";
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
