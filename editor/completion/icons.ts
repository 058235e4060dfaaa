const LETTER_H = "M2 3.5v9M8 3.5v9M2 8h6";

export const ICONS = {
  heading1: `${LETTER_H}M11.3 8.5 13 7.3v5.2`,
  heading2: `${LETTER_H}M11 8.5c.3-1.7 3.2-1.5 3 .3-.1 1.2-2.2 2.2-3 3.7h3.2`,
  heading3: `${LETTER_H}M11 7.3h3l-1.7 2c2.5 0 2.3 3.3.2 3.3-.6 0-1.2-.2-1.5-.6`,
  bullets: "M6 4h8M6 8h8M6 12h8M2.5 4h.1M2.5 8h.1M2.5 12h.1",
  numbers: "M7 4h7M7 8h7M7 12h7M2.2 3.2l1.1-.7v4M2 10c.4-1 2.2-.8 2.1.3L2 13.3h2.3",
  checklist: "M2.5 2.5h11v11h-11ZM5.3 8.2l1.9 1.9 3.6-4",
  quote: "M3 3v10M6.5 5H14M6.5 8H14M6.5 11H11",
  code: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  table: "M2 3h12v10H2ZM2 6.5h12M6.5 3v10",
  divider: "M2 8h12",
  note: "M3.5 2h6l3 3v9h-9ZM6 8h4M6 11h4",
  newNote: "M8 3v10M3 8h10",
  file: "M2 3h12v10H2ZM2 11l3.5-3.5L11 13M11 6h.1",
  date: "M2.5 3.5h11v10h-11ZM2.5 6.5h11M5.5 2v2.5M10.5 2v2.5",
};
