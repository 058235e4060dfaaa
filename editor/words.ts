import en from "../locales/editor/en.json";
import fr from "../locales/editor/fr.json";
import pt from "../locales/editor/pt.json";

export type Words = typeof en;

const languages: Record<string, Words | undefined> = { en, fr, pt };

export const words: Words = languages[document.documentElement.lang.slice(0, 2)] ?? en;
