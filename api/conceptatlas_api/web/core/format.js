// Numbers and names as people read them.

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text;
export const titleOf = (paper) => paper.title || paper.id;

export function papersAndLessons(documents, lessons) {
  const parts = [documents > lessons && counted(documents - lessons, "paper"), lessons && counted(lessons, "lesson")];
  return parts.filter(Boolean).join(" and ");
}

export function levelName(level) {
  if (level == null) return null;
  return level < 1 / 3 ? "basic" : level < 2 / 3 ? "intermediate" : "advanced";
}

export function authorLine(authors) {
  return authors.length > 4 ? `${authors.slice(0, 3).join(", ")} et al.` : authors.join(", ");
}

export function yearSpan(first, last) {
  if (first == null) return null;
  return first === last ? String(first) : `${first}–${last}`;
}
