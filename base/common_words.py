"""Prints each word that some language uses once in a million, for vocabulary.ts. From wordfreq (CC BY-SA 4.0)."""

import wordfreq

for language in sorted(wordfreq.available_languages()):
    for word, frequency in wordfreq.get_frequency_dict(language, "small").items():
        if frequency >= 1e-6 and word.isalpha():
            print(word)
