// Makes text areas grow with their text, in browsers that lack `field-sizing`.

export function growTextAreas(): void {
  if (CSS.supports("field-sizing", "content")) return;
  const fitted = new WeakMap<Element, string>();
  const fit = (area: HTMLTextAreaElement) => {
    const state = `${area.clientWidth} ${area.value}`;
    if (fitted.get(area) === state) return;
    fitted.set(area, state);
    area.style.height = "";
    if (area.clientWidth > 1) area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
  };
  let isDue = false;
  // The app sets a value without any event, but always along with one of these.
  const fitAll = () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      document.querySelectorAll("textarea").forEach(fit);
    });
  };
  for (const name of ["input", "keydown", "click", "focusin", "resize"]) addEventListener(name, fitAll, true);
  new MutationObserver(fitAll).observe(document, { childList: true, characterData: true, subtree: true });
}
