/* A plain C player of `--rules bataille`, as a yardstick where no other engine is at hand.
 *
 *   baseline sample GAMES    plays 52-card deals
 *   baseline census          plays every deal of 4x4
 *
 * It prints the games, draws and loops. It takes no shortcut, and finds loops by Brent's method.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 52, RING = 64, DECIDED = 0, DRAW, LOOP };

typedef struct { uint8_t cards[RING]; unsigned head, tail; } Hand;

static unsigned size(const Hand *hand) { return hand->tail - hand->head; }
static uint8_t draw(Hand *hand) { return hand->cards[hand->head++ % RING]; }
static void put(Hand *hand, uint8_t card) { hand->cards[hand->tail++ % RING] = card; }

static int same(Hand a, Hand b) {
    if (size(&a) != size(&b)) return 0;
    while (size(&a))
        if (draw(&a) != draw(&b)) return 0;
    return 1;
}

static int play(const uint8_t *deck, int cards) {
    Hand hands[2] = {0}, saved[2] = {0};
    for (int i = 0; i < cards; i++) put(&hands[2 * i >= cards], deck[i]);
    for (long round = 1, save_at = cards * cards / 4;; round++) {
        uint8_t tied[MOST], up[2];
        int ties = 0;
        for (;;) {
            if (!size(&hands[0]) || !size(&hands[1]))
                return size(&hands[0]) == size(&hands[1]) ? DRAW : DECIDED;
            up[0] = draw(&hands[0]), up[1] = draw(&hands[1]);
            if (up[0] != up[1]) break;
            tied[ties++] = up[0];
        }
        int winner = up[1] > up[0];
        put(&hands[winner], up[winner]), put(&hands[winner], up[!winner]);
        while (ties--) put(&hands[winner], tied[ties]), put(&hands[winner], tied[ties]);
        if (size(&saved[0]) && same(hands[0], saved[0]) && same(hands[1], saved[1])) return LOOP;
        if (round == save_at) memcpy(saved, hands, sizeof hands), save_at *= 2;
    }
}

static void swap(uint8_t *a, uint8_t *b) { uint8_t card = *a; *a = *b, *b = card; }

static int next_deal(uint8_t *deck, int cards) {
    int i = cards - 2, j = cards - 1;
    while (i >= 0 && deck[i] >= deck[i + 1]) i--;
    if (i < 0) return 0;
    while (deck[j] <= deck[i]) j--;
    swap(&deck[i], &deck[j]);
    for (i++, j = cards - 1; i < j; i++, j--) swap(&deck[i], &deck[j]);
    return 1;
}

int main(int count, char **words) {
    uint8_t deck[MOST];
    long outcomes[3] = {0};
    uint64_t luck = 1;
    for (int i = 0; i < MOST; i++) deck[i] = i / 4;
    if (count == 3 && !strcmp(words[1], "sample")) {
        for (long games = atol(words[2]); games > 0; games--) {
            for (int i = MOST - 1; i > 0; i--) {
                luck = luck * 6364136223846793005u + 1442695040888963407u; /* Knuth's */
                swap(&deck[i], &deck[(luck >> 32) * (i + 1) >> 32]);
            }
            outcomes[play(deck, MOST)]++;
        }
    } else if (count == 2 && !strcmp(words[1], "census")) {
        do outcomes[play(deck, 16)]++;
        while (next_deal(deck, 16));
    } else {
        return fputs("usage: baseline sample GAMES | baseline census\n", stderr), 2;
    }
    long games = outcomes[DECIDED] + outcomes[DRAW] + outcomes[LOOP];
    printf("%ld %ld %ld\n", games, outcomes[DRAW], outcomes[LOOP]);
}
