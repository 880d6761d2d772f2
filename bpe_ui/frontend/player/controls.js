// The row of controls. A click on one of its buttons is handled in input.js.

import { addElement, findAs, findIn } from "../dom.js";
import { leaveBoxOn } from "./input.js";
import { stepName, stepNear, valueAt } from "./outline.js";
import { SPEEDS } from "./playback.js";

/** @import { Player } from "./playback.js" */

const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M15.5 4l1.8 1.8L11.1 12l6.2 6.2-1.8 1.8-8-8z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  next: "M8.5 4L6.7 5.8 12.9 12l-6.2 6.2L8.5 20l8-8z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};

const CONTROLS_HTML = `
  <div class="controls">
    <div class="buttons">
      ${iconButton("first", "First", "Home")}
      ${iconButton("back", "Back", "←")}
      ${iconButton("play", "Play", "Space")}
      ${iconButton("next", "Next", "→")}
      ${iconButton("last", "Last", "End")}
    </div>
    <input class="scrubber" type="range" aria-label="Scrubber">
    <label class="jump" title="Jump to a step (G)">
      <span class="unit"></span>
      <input type="number" aria-label="Jump to step">
      <span class="of"></span>
    </label>
    <select class="speed" aria-label="Speed" title="Steps a second (+ and −)">
      ${SPEEDS.map((speed) => `<option value="${speed}">Speed ${speed}×</option>`).join("")}
    </select>
    <button class="mode" data-action="guess"
      title="Hide the answer until you pick a pair">Guess first</button>
    <button class="mode" data-action="present"
      title="Large type (P; Esc leaves)">Present</button>
  </div>`;

/** @param {Player} player */
export function addControls(player) {
  const { state, host } = player;
  const row = addElement(player.root, CONTROLS_HTML);
  const play = findIn(row, "[data-action=play]");
  const playIcon = findAs(SVGPathElement, play, "path");
  const scrubber = findAs(HTMLInputElement, row, ".scrubber");
  const jumpBox = findAs(HTMLInputElement, row, ".jump input");
  const speedMenu = findAs(HTMLSelectElement, row, ".speed");
  const guess = findIn(row, "[data-action=guess]");
  const present = findIn(row, "[data-action=present]");
  present.hidden = !host.isMain;

  scrubber.addEventListener("input", () => player.goTo(Number(scrubber.value)));
  jumpBox.addEventListener("change", () => {
    if (jumpBox.value === "") player.refresh();
    else if (state.outline) player.goTo(stepNear(state.outline, Number(jumpBox.value)));
  });
  leaveBoxOn(player, jumpBox, ["Enter", "Escape"]);
  speedMenu.addEventListener("change", () => {
    player.change({ speed: Number(speedMenu.value) });
    if (state.byPointer) player.takeFocus(); // or the arrow keys would keep changing the speed
  });

  player.panels.push({
    onOutline(outline) {
      const most = valueAt(outline, outline.last);
      scrubber.min = String(outline.first);
      scrubber.max = String(outline.last);
      jumpBox.min = String(valueAt(outline, outline.first));
      jumpBox.max = String(most);
      findIn(row, ".unit").textContent = outline.unit;
      findIn(row, ".of").textContent = `of ${most.toLocaleString("en")}`;
      guess.hidden = !outline.canGuess;
    },
    // Not on every paint: a window that arrives must not wipe a half-typed number.
    onStep(outline) {
      const { step } = state.view;
      scrubber.value = String(step);
      scrubber.setAttribute("aria-valuetext", stepName(outline, step));
      jumpBox.value = String(valueAt(outline, step));
    },
    onChange() {
      guess.setAttribute("aria-pressed", String(state.view.guess));
      present.setAttribute("aria-pressed", String(state.view.present));
      playIcon.setAttribute("d", state.isPlaying ? ICONS.pause : ICONS.play);
      play.ariaLabel = state.isPlaying ? "Pause" : "Play";
      // Writing to the menu while it is open could move its highlight.
      if (speedMenu.value !== String(state.speed)) speedMenu.value = String(state.speed);
    },
  });
}

/**
 * @param {keyof typeof ICONS} action
 * @param {string} label
 * @param {string} key
 */
function iconButton(action, label, key) {
  return `
    <button data-action="${action}" aria-label="${label}" title="${label} (${key})">
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[action]}"/></svg>
    </button>`;
}
