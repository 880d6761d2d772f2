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
export function withExportCopy(picture, read) {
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
