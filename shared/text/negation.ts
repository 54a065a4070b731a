import { lazyPattern } from "./lazy-pattern.ts";

/** By script, and then roughly by family. A word that is listed in error only keeps two like texts apart. */
const WORDS = [
  "no not never cannot nobody nothing none without (?:do|does|did|is|was|are|were|has|have|ca|wo|could|should|would)nt",
  "nicht nichts nie niemals kein(?:e[mnrs]?)? niet nooit geen inte aldrig ikke aldri ingen",
  "ne pas jamais aucune? nunca jamás não nao nem non mai nu niciodată",
  "není nikdy nigdy nikad nikoli ni nije ei ära nav nėra nuk değil yok asla hiç",
  "tidak tak bukan jangan hindi wala không chẳng chưa si sio hapana",
  "не нет ні ни никогда ніколи δεν μην ποτέ όχι לא אין لا لم لن ليس ليست مش نه نیست نہیں नहीं मत नाही না নয় 안 못",
];

/** Suffixes, and the words of scripts that have no spaces. */
const ANYWHERE = "n't [不没沒] ない なかっ ません 않 없 아니 ไม่";

const either = (words: string): string => words.replaceAll(" ", "|");
const NEGATION = lazyPattern(
  String.raw`(?<![\p{L}\p{M}])(?:${either(WORDS.join(" "))})(?![\p{L}\p{M}])|${either(ANYWHERE)}`,
  "u",
);

/** Whether a normalised text has a word such as "not". Stored corrections depend on the answer. */
export function hasNegation(normalised: string): boolean {
  return NEGATION().test(normalised);
}
