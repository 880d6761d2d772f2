// Pictures that change step by step. Python draws every step, and this shows one at a time.

/** @param {MouseEvent} event */
export function turnSlide({ target }) {
  if (!(target instanceof HTMLElement)) return;
  const slides = target.closest(".slides");
  const pictures = slides?.querySelector(".stack")?.children;
  const captions = slides?.querySelector(".captions")?.children;
  if (!slides || !pictures || !captions) return;

  const count = pictures.length;
  const current = [...pictures].findIndex((picture) => picture.classList.contains("shown"));
  const wanted = target.dataset.slide
    ? Math.max(current + Number(target.dataset.slide), 0) % count
    : [...captions].findIndex((caption) => caption.contains(target));
  if (wanted < 0) return;

  for (const list of [pictures, captions]) {
    list[current].classList.remove("shown");
    list[wanted].classList.add("shown");
  }
  const onward = slides.querySelector(".onward");
  const place = slides.querySelector(".place");
  if (onward) onward.textContent = wanted === count - 1 ? "Show again" : "Next step";
  if (place) place.textContent = `${wanted + 1} of ${count}`;
}
