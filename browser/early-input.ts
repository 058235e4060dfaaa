// Keeps the clicks and keys that come while the app's code is still loading, and plays them once it is there.

const FIELD = "input:not([type=checkbox], [type=file]), textarea, [contenteditable]";
const CONTROL = "a[href], button, input[type=checkbox]";
const KEYS = /^(.|Enter|Escape|Backspace|Delete|Arrow\w+)$/u;
/** Code that takes longer than this is not coming, and links must work again. */
const PATIENCE_MILLIS = 30_000;

const queue: (() => void)[] = [];
/** What the browser itself has put into fields meanwhile. */
const typed = new Map<HTMLInputElement, string>();
let [holds, isPlaying] = [0, false];

const isWaiting = (event: Event): boolean => event.isTrusted && (holds > 0 || isPlaying || queue.length > 0);

/** Keeps input until the function that it returns is called. */
export function holdInput(): () => void {
  let isHeld = true;
  const release = () => {
    if (isHeld) holds--;
    isHeld = false;
    // Later, so that what was waited for is drawn first.
    setTimeout(() => void play());
  };
  holds++;
  setTimeout(release, PATIENCE_MILLIS);
  return release;
}

export function listenEarly(): void {
  addEventListener("click", keepClick, true);
  addEventListener("keydown", keepKey, true);
  addEventListener("input", keepText, true);
}

function keepClick(event: MouseEvent): void {
  const target = event.target as Element;
  const control = target.closest<HTMLElement>(CONTROL);
  const opensTab = control?.matches("a") && (event.ctrlKey || event.metaKey || event.shiftKey);
  if (!isWaiting(event) || !control || opensTab) return;
  // The server's sidebar is replaced when its code comes, by one with the same controls.
  const controls = () => [...document.querySelectorAll<HTMLElement>(`.still :is(${CONTROL})`)];
  const place = controls().indexOf(control);
  keep(event, () => {
    const present = control.isConnected ? control : (controls()[place] ?? control);
    present.focus();
    present.click();
  });
}

function keepKey(event: KeyboardEvent): void {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  const isCommand = ctrlKey || metaKey;
  if (!isWaiting(event) || event.isComposing || !KEYS.test(key) || (isCommand && key !== "k")) return;
  // With nothing ahead of it, a field takes its own text.
  const isAhead = queue.length > 0 || isPlaying;
  if (!isAhead && (event.target as Element).closest(FIELD) && !isCommand && key !== "Enter") return;
  keep(event, () => {
    const target = document.activeElement ?? document.body;
    const options = { key, shiftKey, ctrlKey, metaKey, bubbles: true, cancelable: true };
    if (!target.dispatchEvent(new KeyboardEvent("keydown", options)) || isCommand) return;
    if (!target.closest(FIELD))
      return void (["Enter", " "].includes(key) && target.closest<HTMLElement>(CONTROL)?.click());
    if (key === "Backspace") document.execCommand("delete");
    else if (key === "Enter" && target instanceof HTMLInputElement) target.form?.requestSubmit();
    else if (key === "Enter") document.execCommand("insertLineBreak");
    else if ([...key].length === 1) document.execCommand("insertText", false, key);
  });
}

function keepText(event: Event): void {
  const field = event.target as HTMLInputElement;
  if (isWaiting(event) && !isPlaying && field.matches("input, textarea") && field.matches(FIELD))
    typed.set(field, field.value);
}

function keep(event: Event, replay: () => void): void {
  event.preventDefault();
  event.stopImmediatePropagation();
  queue.push(replay);
}

async function play(): Promise<void> {
  if (holds > 0 || isPlaying) return;
  isPlaying = true;
  // The app has missed the focus too.
  document.activeElement?.dispatchEvent(new FocusEvent("focus"));
  for (const [field, value] of typed) {
    if (field.value !== value) field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  typed.clear();
  while (queue.length > 0) {
    // What the last one opened takes the focus in the next frame.
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    if (holds > 0) break;
    queue.shift()?.();
  }
  isPlaying = false;
}
