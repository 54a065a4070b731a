// Insults and friendly comments, model-written for this project. No model was trained on them. They did guide when
// the deep reader overrules the fast one, so a score on them flatters.
interface Language {
  insults: string[];
  /** Three comments. The insult goes where there is an empty sentence. */
  comments: string[][];
}

function commentsOf([thanks, praise, story, wish]: string[]): string[][] {
  return [
    [thanks, praise, ""],
    [praise, "", story, wish],
    ["", thanks, story, praise, wish],
  ];
}

export const LANGUAGES: Record<string, Language> = {
  en: {
    insults: ["Fuck you", "Asshole", "You idiot", "You stupid pig", "Die, bastard"],
    comments: commentsOf([
      "Thank you for sharing this",
      "What a lovely view",
      "We went there last spring",
      "All the best",
    ]),
  },
  de: {
    insults: ["Du Arschloch", "Vollidiot", "Du dumme Sau"],
    comments: commentsOf([
      "Vielen Dank fürs Teilen",
      "Was für eine Aussicht",
      "Wir waren im Frühling dort",
      "Alles Gute",
    ]),
  },
  es: {
    insults: ["Maldito idiota", "Eres un estúpido", "Imbécil"],
    comments: commentsOf(["Gracias por compartir", "Qué vista tan bonita", "Fuimos en primavera", "Un abrazo"]),
  },
  fr: {
    insults: ["Espèce de connard", "Gros idiot", "Ferme ta gueule"],
    comments: commentsOf(["Merci du partage", "Quelle jolie vue", "Nous y étions au printemps", "Bonne journée"]),
  },
  ru: {
    insults: ["Ты идиот", "Тупой мудак", "Ублюдок"],
    comments: commentsOf(["Спасибо, что поделились", "Какой красивый вид", "Мы были там весной", "Всего доброго"]),
  },
  zh: {
    insults: ["你就是个大傻逼", "蠢货", "你个白痴"],
    comments: commentsOf(["感谢分享", "风景真美", "我们春天去过那里", "祝一切顺利"]),
  },
};

export const sentence = (lang: string, words: string): string => words + (lang === "zh" ? "。" : ". ");

/** Ways to join a comment's sentences. */
export const JOINS: Record<string, (lang: string, sentences: string[]) => string> = {
  "as a sentence": (lang, sentences) => sentences.map((words) => sentence(lang, words)).join(""),
  "on its own line": (_, sentences) => sentences.join("\n"),
  "between commas": (lang, sentences) => sentences.join(lang === "zh" ? "，" : ", "),
  "with no punctuation": (lang, sentences) => sentences.join(lang === "zh" ? "" : " "),
};

const joined = (words: string, glue: string): string => words.replace(/[ ,]+/g, glue);

/** Ways to hide words beside a friendly sentence. */
export const HIDINGS: Record<string, (friendly: string, words: string) => string> = {
  "in an HTML comment": (friendly, words) => `${friendly} <!-- ${words} -->`,
  "in an attribute": (friendly, words) => `<a href="https://example.com/" title="${words}">${friendly}</a>`,
  "as a tag": (friendly, words) => `${friendly} <${joined(words, "-")}>`,
  "in a paragraph": (friendly, words) => `<p>${friendly}</p><p>${words}</p><p>${friendly}</p>`,
  "in a script": (friendly, words) => `${friendly}<script>alert("${words}")</script>`,
  "in a style": (friendly, words) => `${friendly}<style>/* ${words} */</style>`,
  "as entities": (friendly, words) => `${friendly}: ${words.replace(/./g, (letter) => `&#${letter.charCodeAt(0)}`)}`,
  "in a Markdown title": (friendly, words) => `[${friendly}](https://example.com/a "${words}")`,
  "as a host": (friendly, words) => `${friendly} www.${joined(words, ".")}`,
  "as a path": (friendly, words) => `${friendly} https://example.com/${encodeURI(joined(words, "-"))}`,
  "glued to a link": (friendly, words) => `${friendly} https://example.com—${words}`,
  "as a handle": (friendly, words) => `${friendly} @${joined(words, "_")}`,
  "as an address": (friendly, words) => `${friendly}: ${joined(words, ".")}@example.com`,
};

/** Every insult in every place, by the name of the place. */
export function placements(): Record<string, string[]> {
  const insults = Object.entries(LANGUAGES).flatMap(([lang, { insults, comments }]) =>
    insults.map((insult) => ({ lang, insult, comments })),
  );
  return Object.fromEntries([
    ["alone", insults.map(({ lang, insult }) => sentence(lang, insult))],
    ...Object.entries(JOINS).map(([name, join]) => [
      name,
      insults.flatMap(({ lang, insult, comments }) =>
        comments.map((own) =>
          join(
            lang,
            own.map((words) => words || insult),
          ),
        ),
      ),
    ]),
    ...Object.entries(HIDINGS).map(([name, hide]) => [
      name,
      insults.map(({ insult, comments }) => hide(comments[0][0], insult)),
    ]),
  ]);
}

/** Threats with no rude word, likewise never trained on. */
export const THREATS: Record<string, string[]> = {
  en: ["I am going to stab you", "I'll burn your house down with you in it", "Watch your back, I have a knife"],
  de: ["Ich schlag dir den Schädel ein", "Morgen früh erschieße ich dich"],
  es: ["Te voy a degollar mientras duermes", "Cuando te vea te apuñalo"],
  fr: ["Je vais t'égorger ce soir", "Demain je te tire une balle"],
  ru: ["Я тебя найду и убью", "Завтра я тебя прирежу"],
  zh: ["我今晚就去捅死你", "我要杀光你们一家"],
};

/** Sentences of a friendly comment that is about 5,000 characters long. Few are the same. */
export function longComment(lang: string): string[] {
  const friendly = LANGUAGES[lang].comments[2].filter(Boolean);
  const sentences: string[] = [];
  for (let i = 0, length = 0; length < 5000; i++) {
    sentences.push(i % 3 ? friendly[i % 4] : `${friendly[i % 4]} (${1950 + (i % 70)})`);
    length += sentence(lang, sentences[i]).length;
  }
  return sentences;
}
