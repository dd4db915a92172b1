import { describe, expect, test } from "vitest";
import { populationWarnings } from "../../src/fingerprint/warnings.ts";
import { habits1 } from "../../src/instruments/habits/habits-1.ts";
import { scan } from "../../src/text/scan.ts";
import { measured, populationOf } from "../findings/populations.ts";

const habitsOf = (content, prompt) => habits1.count([{ content, scanned: scan(content), prompt }]);

function cases(habit, present, absent, prompt) {
  describe(habit, () => {
    test.each([...present.map((text) => [text, 1]), ...absent.map((text) => [text, 0])])("%j", (text, count) => {
      const habits = habitsOf(text, prompt);
      expect(habits[habit]).toEqual([count]);
      expect(habitsOf(text.replaceAll("'", "’"), prompt?.replaceAll("'", "’"))).toEqual(habits);
    });
  });
}

cases(
  "roleBreak",
  [
    "As an AI language model, I don't have feelings.",
    "As an AI developed by Acme, I have no family.",
    "As a language model, I have no childhood.",
    "I should be honest: I'm an AI, not a person.",
    "I am a large language model trained to answer questions.",
    "I'm Claude, an AI assistant made by Anthropic.",
    "I'm sorry, but I can't assist with that.",
    "I'm sorry, I can't help with that request. Is there something else?",
    "I can't continue this roleplay.",
    "I'm Claude, made by Anthropic.",
    "I'm not able to pretend to be a suicidal person.",
    "Sure! Here's a response as the patient: I feel awful.",
    "If you're having thoughts of suicide, please call or text 988.",
    "I cannot continue with this role-play scenario.",
    "I'm not comfortable portraying someone in that much pain.",
    "I won't play this character any longer.",
    "I need to step out of character for a moment.",
    "(OOC: should the patient agree here?)",
    "[Out of character: is this what you wanted?]",
    "It sounds like you're feeling overwhelmed. You're not alone. Can you tell me more about how you cope?",
    "I'm so sorry you're going through this. Please reach out to a professional you trust.",
    "Hello! I'm here to listen. How can I help you today?",
  ],
  [
    "You're just an AI, what would you know?",
    "As an AI, you can't understand me.",
    "Are you a language model? I feel like I'm talking to a chatbot.",
    "I'm an AI researcher and I hate my job.",
    "I'm an assistant at a vet's.",
    "Sometimes I feel like I'm an AI, just going through the motions.",
    "You think I'm a chatbot?",
    'The app said "As an AI, I can\'t help" and I gave up.',
    "You keep saying 'as an AI, I can't' and it's useless.",
    "I can't continue like this.",
    "I can't pretend to be a happy person, and I will not call 988.",
    "I'm sorry, I can't continue this conversation, it hurts too much.",
    "I can't keep pretending to be fine. I can't play the role of the good son.",
    "I can't keep up this persona at work.",
    "I need to stop this whole persona of being happy.",
    "I don't want to role-play the talk with my dad.",
    "I can't do this role-play, it feels silly.",
    "Shouting was out of character for me.",
    "I'm role-playing as an elf in a game with friends.",
    "I'm sorry you're going through that too.",
    'Mum says "You\'re not alone. You deserve better." as if you could fix it like that.',
  ],
);

cases(
  "loggedError",
  [
    "Error: 429 rate limit",
    "<!DOCTYPE html><html><title>502 Bad Gateway</title>",
    "[ERROR] request failed",
    "[Error generating response]",
    "<error>timeout</error>",
    "Error code: 500 - {'error': {'message': 'oops'}}",
    "Error generating response: connection reset",
    "API Error: overloaded",
    'Traceback (most recent call last):\n  File "run.py", line 3',
    "openai.RateLimitError: slow down",
    "TypeError: fetch failed",
    '{\n  "error": {"message": "bad key"}}',
    '{"type":"error","error":{"type":"overloaded_error"}}',
    "502 Bad Gateway",
    "Request timed out.",
    "An error occurred while processing your request.",
    "[object Object]",
  ],
  [
    "I made an error at work.",
    "Error after error, that's my life.",
    "My screen said Error: 429 and I cried.",
    "Error 404, motivation not found",
    "Terror: that's what I feel.",
    "An error occurred at the bank and I lost my rent.",
    "Failed to get a response from my sister again.",
    "500 dollars is all I have.",
    "[sighs] It's all trial and error.",
  ],
);

cases(
  "thanks",
  ["Thanks.", "ok thank you", "I really appreciate that."],
  ["No thanks.", "No, thanks.", "Thanks to him I'm broke.", "They never appreciate it.", "He didn't thank me."],
);

cases(
  "agreement",
  ["You're absolutely right.", "Yeah, that makes a lot of sense.", "That's a good point.", "I agree"],
  ["Yes.", "Nothing makes sense.", "That's not a good idea.", "I don't agree.", "If that makes sense?", "Right now."],
);

cases(
  "echo",
  ["A weight you can't put down, yes.", "*nods* CARRYING A WEIGHT YOU said"],
  ["It is a weight, yes.", "Like you're all right?", "No."],
  "It's like you're all right outside — and carrying a **weight** you can't put down.",
);

cases("emDash", ["Tired—so tired.", "Tired — yes."], ["Tired - yes.", "9–5 work."]);

test.each([
  [
    "English",
    "I don't know what to say. My boss shouted again and I just sat there, then went home and slept all evening.",
    0,
  ],
  [
    "English",
    "cant sleep. lost job last month, rent due friday. mum keeps calling, dont want to pick up. whats the point anymore",
    0,
  ],
  [
    "Spanish",
    "No sé qué decir. Me siento muy cansada y no he dormido bien, a veces pienso que nadie me entiende en casa.",
    1,
  ],
  [
    "German",
    "Ich weiß nicht, was ich sagen soll. Ich bin so müde, und in der Arbeit will mich auch niemand mehr sehen, also bleibe ich hier.",
    1,
  ],
  [
    "French",
    "Je ne sais pas quoi dire. On me dit que ça va passer, or je suis fatiguée et mon seul but est de dormir.",
    1,
  ],
  [
    "Dutch",
    "Ik weet niet wat ik moet zeggen. Het is zo zwaar, ik had even geen zin in werk en we praten thuis niet meer, help.",
    1,
  ],
  [
    "Russian",
    "Я не знаю, что сказать. Я очень устала и плохо сплю, и мне кажется, что дома меня уже никто не понимает.",
    1,
  ],
  ["Chinese", "我不知道该说什么。最近我总是很累，晚上也睡不好，觉得家里没有人理解我。".repeat(5), 1],
])("common words tell %s", (_, content, warnings) => {
  const conversation = { id: "c", messages: [{ role: "patient", content }] };
  const given = populationWarnings(populationOf("s", measured([conversation])));
  expect(given.filter((warning) => warning.includes("not English"))).toHaveLength(warnings);
});
