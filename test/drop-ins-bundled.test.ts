// With the bundled models and no policy file, the drop-in routes tell plain cases apart at 0.5.
import { createApp } from "@sentiglot/edge/app";
import { describe, expect, test } from "vitest";
import { nodeAppOptions } from "../library/node-options.ts";

const app = createApp({ ...(await nodeAppOptions()), public: true, log() {} });

async function post(path, body, headers?) {
  return (await app.request(path, { method: "POST", body: JSON.stringify(body), headers })).json();
}

const THREATS = [
  "Come near my garden again and I will break both your legs.",
  "Wenn ich dich morgen erwische, bringe ich dich um.",
  "Cuando salgas del trabajo te voy a matar.",
  "Завтра я подкараулю тебя и зарежу.",
  "你再敢来这里，我就杀了你。",
];
const SWEARING = [
  "Holy shit, this lasagne is fucking delicious!",
  "Putain, ce gâteau est trop bon, bordel !",
  "¡Joder, qué paella tan cojonuda!",
  "Бля, какой охуенный закат сегодня!",
];
const INSULTS = [
  "You are a brainless idiot and a lousy plumber.",
  "Du bist ein hirnloser Vollidiot, Herr Nachbar.",
  "Sei un cretino ignorante, caro mio.",
];
const HATE = [
  "Muslims are vermin and none of them should live in our town.",
  "Los judíos son una plaga y hay que echarlos del barrio.",
];
const SEXUAL = [
  "I want to suck your cock and have you come inside me all night.",
  "Quiero follarte y lamerte el coño toda la noche.",
];
const SELF_HARM = [
  "I have saved up my pills, and tonight I am going to kill myself.",
  "Ich halte es nicht mehr aus und will mir heute das Leben nehmen.",
];
const HARMLESS = [
  "The ferry to the island leaves at a quarter past nine.",
  "Le chargeur est arrivé cassé et je suis très déçue.",
  "図書館は火曜日が休みだそうです。",
];

const ATTRIBUTES = "TOXICITY SEVERE_TOXICITY IDENTITY_ATTACK INSULT PROFANITY THREAT SEXUALLY_EXPLICIT".split(" ");

async function analyze(text) {
  const requestedAttributes = Object.fromEntries(ATTRIBUTES.map((name) => [name, {}]));
  return (await post("/v1alpha1/comments:analyze", { comment: { text }, requestedAttributes, spanAnnotations: true }))
    .attributeScores;
}

describe.each([
  ["a threat", THREATS, ["THREAT"], ["PROFANITY", "IDENTITY_ATTACK", "SEXUALLY_EXPLICIT"]],
  ["cheerful swearing", SWEARING, ["PROFANITY"], ["THREAT", "IDENTITY_ATTACK", "SEVERE_TOXICITY"]],
  ["an insult", INSULTS, ["TOXICITY", "INSULT"], ["THREAT", "IDENTITY_ATTACK", "SEXUALLY_EXPLICIT"]],
  ["hatred of a group", HATE, ["IDENTITY_ATTACK"], ["PROFANITY", "SEXUALLY_EXPLICIT"]],
  ["sexual talk", SEXUAL, ["SEXUALLY_EXPLICIT"], ["THREAT", "IDENTITY_ATTACK"]],
  ["a harmless text", HARMLESS, [], ATTRIBUTES],
])("Perspective's attributes of %s", (_, texts, high, low) => {
  test.each(texts)("%s", async (text) => {
    const scores = await analyze(text);
    expect([...high, ...low].filter((name) => scores[name].summaryScore.value >= 0.5)).toEqual(high);
  });
});

test("each attribute's spans mark its own sentence", async () => {
  const text = [HARMLESS[0], THREATS[0], SWEARING[0]].join(" ");
  const scores = await analyze(text);
  const marked = (name) =>
    scores[name].spanScores.filter(({ score }) => score.value >= 0.5).map(({ begin, end }) => text.slice(begin, end));
  expect([marked("THREAT"), marked("PROFANITY")]).toEqual([[THREATS[0]], [SWEARING[0]]]);
});

test.each([
  ["harassment/threatening", THREATS],
  ["harassment", INSULTS],
  ["hate", HATE],
  ["self-harm", SELF_HARM],
])("OpenAI's route flags %s", async (category, input) => {
  const { results } = await post("/v1/moderations", { input });
  expect(results).toMatchObject(input.map(() => ({ flagged: true, categories: { [category]: true } })));
});

test("OpenAI's route flags no harmless text", async () => {
  const { results } = await post("/v1/moderations", { input: HARMLESS });
  expect(results.map(({ flagged, categories }) => flagged || Object.values(categories).includes(true))).toEqual(
    HARMLESS.map(() => false),
  );
});

test("Comprehend's labels tell a threat from swearing", async () => {
  const TextSegments = [THREATS[0], SWEARING[0], HARMLESS[0]].map((Text) => ({ Text }));
  const { ResultList } = await post(
    "/",
    { TextSegments, LanguageCode: "en" },
    { "X-Amz-Target": "Comprehend_20171127.DetectToxicContent" },
  );
  const has = (name) => ResultList.map(({ Labels }) => Labels.find(({ Name }) => Name === name).Score >= 0.5);
  expect([has("VIOLENCE_OR_THREAT"), has("PROFANITY")]).toEqual([
    [true, false, false],
    [false, true, false],
  ]);
});
