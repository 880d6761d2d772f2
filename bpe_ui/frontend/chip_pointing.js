// A chip and its id light up together, and the line below describes them.

/** @param {Event} event */
export function linkChips({ target }) {
  const chip = target instanceof Element ? target.closest("[data-link]") : null;
  const scope = chip?.closest(".lab");
  if (!chip || !scope) return;
  for (const each of scope.querySelectorAll(".linked")) each.classList.remove("linked");
  const twins = scope.querySelectorAll(`[data-link="${chip.getAttribute("data-link")}"]`);
  for (const each of twins) each.classList.add("linked");
  const info = scope.querySelector(".info");
  if (info) info.textContent = twins[0].getAttribute("aria-label");
}

/**
 * All the chips are one stop in the tab order, and the arrow keys move among them.
 * @param {KeyboardEvent} event
 */
export function walkChips(event) {
  const { target, key } = event;
  const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!move || !(target instanceof HTMLElement) || target.dataset.link === undefined) return;
  event.preventDefault();
  const place = Number(target.dataset.link) + move;
  const next = target.closest(".lab")?.querySelector(`.chip[data-link="${place}"]`);
  if (next instanceof HTMLElement) next.focus();
}
