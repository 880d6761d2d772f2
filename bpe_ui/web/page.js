// What every page needs from the browser: its address, linked chips, and the copy button.

function link({ target }) {
  const chip = target.closest?.("[data-link]");
  if (!chip) return;
  const scope = chip.closest(".lab");
  scope.querySelectorAll(".linked").forEach((each) => each.classList.remove("linked"));
  const twins = scope.querySelectorAll(`[data-link="${chip.dataset.link}"]`);
  twins.forEach((each) => each.classList.add("linked"));
  scope.querySelector(".info").textContent = twins[0].getAttribute("aria-label");
}

// One stop in the tab order for all the chips; the arrow keys move among them.
function walk(event) {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const { link } = event.target.dataset;
  if (!move || link === undefined) return;
  event.preventDefault();
  event.target.closest(".lab").querySelector(`.chip[data-link="${Number(link) + move}"]`)?.focus();
}

async function copy({ target }) {
  if (!target.dataset?.copy) return;
  target.previousElementSibling.select();
  // A class's plain http address has no clipboard API.
  const byCommand = () => document.execCommand("copy");
  const isCopied = await (navigator.clipboard?.writeText(target.dataset.copy).then(() => true, byCommand) ?? byCommand());
  target.textContent = isCopied ? "Copied ✓" : "Press Ctrl+C";
}

export default function ({ data }) {
  history.replaceState(history.state, "", location.pathname + data.query);
  dispatchEvent(new Event("lab-address")); // a player knows its step better than Python does
  if (window.labIsListening) return;
  window.labIsListening = true;
  for (const [type, listener] of [["pointerover", link], ["focusin", link], ["keydown", walk], ["click", copy]]) {
    document.addEventListener(type, listener);
  }
}
