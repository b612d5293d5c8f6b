/* Counts the words of a made-up text, and prints the commonest. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define VERSION "1.0"

enum
{
  CHAPTERS = 40,
  WORDS_IN_CHAPTER = 60000,
  VOCABULARY = 3000,
  SLOTS = 8192,
  MAX_LETTERS = 16,
  SHOWN = 5,
};

typedef struct
{
  char word[MAX_LETTERS];
  unsigned count;
} Entry;

static char text[WORDS_IN_CHAPTER * MAX_LETTERS];
static Entry table[SLOTS], ranking[SLOTS];

__attribute__ ((noinline)) static size_t
write_chapter (uint32_t seed)
{
  size_t length = 0;

  for (int i = 0; i < WORDS_IN_CHAPTER; i++)
    {
      seed = seed * 1664525 + 1013904223;

      uint32_t rank = (seed >> 8) % VOCABULARY, letters = rank * rank / VOCABULARY;

      for (uint32_t n = 4 + letters % 7; n > 0; n--, letters = letters * 31 + 7)
        text[length++] = (char) ((i % 9 == 0 ? 'A' : 'a') + letters % 26);
      text[length++] = ' ';
    }
  return length;
}

__attribute__ ((noinline)) static size_t
read_word (const char *from, char *word)
{
  size_t length = 0;

  for (; from[length] != ' '; length++)
    word[length] = (char) (from[length] | 0x20);
  return length;
}

__attribute__ ((noinline)) static uint32_t
hash (const char *word, size_t length)
{
  uint32_t sum = 2166136261;

  for (size_t i = 0; i < length; i++)
    {
      sum = (sum ^ (uint8_t) word[i]) * 16777619;
    }
  return sum;
}

__attribute__ ((noinline)) static void
count_word (const char *word, uint32_t slot)
{
  while (table[slot % SLOTS].count > 0 && memcmp (table[slot % SLOTS].word, word, MAX_LETTERS) != 0)
    slot++;
  memcpy (table[slot % SLOTS].word, word, MAX_LETTERS);
  table[slot % SLOTS].count++;
}

__attribute__ ((noinline)) static void
rank_words (void)
{
  size_t ranked = 0;

  for (size_t slot = 0; slot < SLOTS; slot++)
    {
      if (table[slot].count == 0)
        continue;

      size_t place = ranked++;

      for (; place > 0 && ranking[place - 1].count < table[slot].count; place--)
        ranking[place] = ranking[place - 1];
      ranking[place] = table[slot];
    }
}

int
main (void)
{
  for (uint32_t chapter = 0; chapter < CHAPTERS; chapter++)
    {
      static char words[WORDS_IN_CHAPTER][MAX_LETTERS];
      static size_t lengths[WORDS_IN_CHAPTER];
      static uint32_t slots[WORDS_IN_CHAPTER];
      size_t end = write_chapter (chapter);

      memset (words, 0, sizeof words);
      for (size_t i = 0, at = 0; at < end; at += lengths[i++] + 1)
        lengths[i] = read_word (text + at, words[i]);
      for (size_t i = 0; i < WORDS_IN_CHAPTER; i++)
        slots[i] = hash (words[i], lengths[i]);
      for (size_t i = 0; i < WORDS_IN_CHAPTER; i++)
        count_word (words[i], slots[i]);
      rank_words ();
    }
  printf ("words %s\n", VERSION);
  for (int i = 0; i < SHOWN; i++)
    printf ("%7u %s\n", ranking[i].count, ranking[i].word);
  return 0;
}
