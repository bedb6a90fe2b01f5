/* What the net is told about a position: a twin of companion/coach/features.py.
 * Every slot holds the number of one input that is on, or 0 for none, so that two positions differ in few slots. */
#pragma once
#include "rules.h"

#define SLOTS 96
#define HEADS 12

/* Where each group's slots and inputs start. */
enum { YELLOW_SLOT = 0, TURQUOISE_SLOT = 14, BLUE_SLOT = 29, WHITE_SLOT = 35, BROWN_SLOT = 36, PINK_SLOT = 40,
       FOX_SLOT = 43, ACTION_SLOT = 49, OWED_SLOT = 57, TIME_SLOT = 64, HAND_SLOT = 71, SPARE_SLOT = 83 };
enum { YELLOW_INPUT = 1, TURQUOISE_INPUT = YELLOW_INPUT + 285, BLUE_INPUT = TURQUOISE_INPUT + 406,
       BROWN_INPUT = BLUE_INPUT + 122, PINK_INPUT = BROWN_INPUT + 129, FOX_INPUT = PINK_INPUT + 37,
       ACTION_INPUT = FOX_INPUT + 73, OWED_INPUT = ACTION_INPUT + 68, TIME_INPUT = OWED_INPUT + 30,
       HAND_INPUT = TIME_INPUT + 119, SPARE_INPUT = HAND_INPUT + 120, WHITE_INPUT = SPARE_INPUT + 150,
       INPUTS = WHITE_INPUT + 6 };

typedef struct {
    uint16_t slot[SLOTS];
} Features;

/* Fill the next slot with one of `size` inputs. */
#define ONE_OF(size, value) (*slot++ = input + (value), input += (size))
#define ONE_IF(on, size, value) (*slot++ = (on) ? input + (value) : 0, input += (size))
#define POINTS(points) (ONE_OF(16, MIN(points, 127) / 8), ONE_OF(8, MIN(points, 127) % 8))
#define GROUP(name) uint16_t *slot = f->slot + name##_SLOT; int input = name##_INPUT

static inline void see_yellow(const Game *g, Features *f) {
    GROUP(YELLOW);
    for (int row = 0; row < 3; row++) ONE_OF(64, g->yellow[row]), ONE_OF(7, COUNT(g->yellow[row]));
    for (int number = 1; number <= 6; number++) {
        int cells = column(g->yellow, 3, number);
        ONE_IF(cells, 8, cells);
    }
    POINTS(g->score[YELLOW]);
}

static inline void see_turquoise(const Game *g, Features *f) {
    GROUP(TURQUOISE);
    for (int row = 0; row < 2; row++) ONE_OF(64, g->turquoise[row]);
    for (int row = 0; row < 5; row++) {
        int cells = g->turquoise[row], tinted = COUNT(TINTED[row]) + 1;
        ONE_IF(cells, tinted * (8 - tinted), COUNT(cells & ~TINTED[row]) * tinted + COUNT(cells & TINTED[row]));
    }
    for (int number = 1; number <= 6; number++) {
        int cells = column(g->turquoise, 5, number);
        ONE_IF(cells, 32, cells);
    }
    POINTS(g->score[TURQUOISE]);
}

static inline void see_blue(const Game *g, Features *f) {
    GROUP(BLUE);
    for (int side = 0; side < 2; side++) {
        int steps = side ? g->blue_end[side] - 7 : 7 - g->blue_end[side];
        ONE_OF(7, g->blue_length[side]), ONE_OF(42, g->blue_length[side] * 6 + steps);
    }
    POINTS(g->score[BLUE]);
}

static inline void see_brown(const Game *g, Features *f) {
    GROUP(BROWN);
    ONE_OF(13, g->brown_last), ONE_OF(13, g->brown_count);
    ONE_OF(91, g->brown_last * (g->brown_last + 1) / 2 + g->brown_count);
    ONE_OF(12, MIN(g->brown_last - g->brown_count, 11));
}

static inline void see_pink(const Game *g, Features *f) {
    GROUP(PINK);
    ONE_OF(13, g->pink_count), POINTS(g->score[PINK]);
}

static inline void see_foxes(const Game *g, Features *f) {
    GROUP(FOX);
    int low = lowest(g), area = 0, points = MIN(g->foxes * low, 319);
    while (g->score[area] != low) area++;
    ONE_OF(8, g->foxes), ONE_OF(5, area), POINTS(low);
    ONE_IF(points, 20, points / 16), ONE_IF(points, 16, points % 16);
}

static inline void see_actions(const Game *g, Features *f) {
    GROUP(ACTION);
    for (int bar = 0; bar < 3; bar++) ONE_OF(8, g->unlocked[bar]);
    ONE_OF(8, g->rerolls), ONE_OF(8, g->extras), ONE_OF(8, COUNT(g->numbered_jokers) + g->wild_jokers);
    ONE_IF(g->numbered_jokers, 16, g->numbered_jokers), ONE_IF(g->wild_jokers, 4, g->wild_jokers);
}

static inline void see_owed(const Game *g, Features *f) {
    GROUP(OWED);
    for (int kind = 0; kind <= ANY; kind++) ONE_IF(g->open[kind], 2, g->open[kind] > 1);
    ONE_IF(g->matches, 18, (g->match_number - 1) * 3 + MIN(g->matches, 3) - 1);
}

static inline int head_of(const Game *g) {
    int turns = TURNS[g->players], left = turns - 1 - g->turn;
    return HEADS - 1 - MIN(HEADS - 1, (left * HEADS + turns - 1) / turns);
}

static inline void see_time(const Game *g, Features *f) {
    GROUP(TIME);
    int each = TURNS_A_ROUND[g->players], left = TURNS[g->players] - 1 - g->turn;
    int active = left / each + (g->turn % each < g->seat);
    ONE_OF(7, g->phase), ONE_OF(84, head_of(g) * 7 + g->phase), ONE_OF(7, active), ONE_OF(13, left - active);
    ONE_IF(g->players > 1, 6, (g->players - 2) * 2 + (g->turn % each == each - 1));
    ONE_IF(g->bar_slot == 6, 1, 0), ONE_IF(g->blue_white, 1, 0);
}

static inline int blue_takes(const Game *g, int number) {
    return blue_fits(g, 0, number) | blue_fits(g, 1, number) << 1;
}

static inline int brown_skips(const Game *g, int number) {
    int skips = 0;
    while (skips < 3 && (g->brown_last + skips >= 12 || BROWN_NUMBERS[g->brown_last + skips] != number)) skips++;
    return skips;
}

static inline int yellow_free(const Game *g, int die) {
    int number = g->value[die], row = g->place[die] == PLATTER ? GREY_ROW[number] : g->place[die];
    return !(g->yellow[row] >> (number - 1) & 1);
}

static inline void see_hand(const Game *g, Features *f, int hand) {
    GROUP(HAND);
    ONE_OF(64, hand), ONE_OF(12, (g->phase - THROW_II) * 6 + COUNT(hand) - 1);
    for (int die = 0; die < 6; die++) ONE_IF(hand >> die & 1, 2, g->phase - THROW_II);
    int lone = (hand >> BLUE ^ hand >> WHITE) & 1, lying = hand >> BLUE & 1 ? WHITE : BLUE, fits = 0;
    for (int face = 1; face <= 6 && lone; face++) fits += blue_takes(g, g->value[lying] + face) > 0;
    ONE_IF(lone, 6, g->value[lying] - 1), ONE_IF(lone, 8, (lying == WHITE) * 4 + fits);
    int on_field[2] = {0, 0}, can_match = hand & (1 << TURQUOISE | 1 << WHITE);
    for (int die = 0; die < 6; die++)
        if (g->place[die] < FIELD_III) on_field[g->place[die]] = g->value[die];
    ONE_IF(can_match && on_field[0], 6, on_field[0] - 1);
    ONE_IF(can_match && on_field[1], 12, (on_field[0] == on_field[1]) * 6 + on_field[1] - 1);
}

static inline void see_spare_dice(const Game *g, Features *f, int spare) {
    GROUP(SPARE);
    for (int die = 0; die < 6; die++) {
        int rows = die == YELLOW || die == WHITE ? 4 : 1;
        ONE_IF(spare >> die & 1, 6 * rows, g->place[die] % rows * 6 + g->value[die] - 1);
    }
    int both = g->place[BLUE] != HAND && g->place[WHITE] != HAND, sum = g->value[BLUE] + g->value[WHITE];
    ONE_IF(both && spare & (1 << BLUE | 1 << WHITE), 44, blue_takes(g, sum) * 11 + sum - 2);
    for (int i = 0; i < 2; i++) {
        int die = i ? WHITE : YELLOW;
        ONE_IF(spare >> die & 1 && yellow_free(g, die), 1, 0);
        die = i ? WHITE : BROWN;
        ONE_IF(spare >> die & 1, 4, brown_skips(g, g->value[die]));
        die = i ? WHITE : TURQUOISE;
        int equals = spare >> die & 1 ? equals_at(g, die, g->value[die], g->place[die] == PLATTER) : 0;
        ONE_IF(equals, 12, (equals > 1) * 6 + g->value[die] - 1);
    }
}

static inline void see_dice(const Game *g, Features *f) {
    memset(f->slot + HAND_SLOT, 0, (SLOTS - HAND_SLOT) * sizeof *f->slot);
    int needs_white = g->blue_white && (g->open[BLUE] || g->open[ANY]);
    f->slot[WHITE_SLOT] = needs_white ? WHITE_INPUT + g->value[WHITE] - 1 : 0;
    if (g->phase == THROW_I || g->phase == WAITING || g->phase == DONE) return;
    int hand = 0;
    for (int die = 0; die < 6; die++) hand |= (g->place[die] == HAND) << die;
    if (hand) see_hand(g, f, hand);
    if (g->extras || (owes_entry(g) && !hand)) see_spare_dice(g, f, 63 & ~hand & ~g->taken);
}

/* Bring `f`, the features of `before`, up to date with `g`. With no `before`, start afresh. */
static inline void see(const Game *g, const Game *before, Features *f) {
    if (!before) memset(f, 0, sizeof *f);
    /* Every entry adds to its area's score, and `g` follows from `before`. */
    if (!before || g->score[YELLOW] != before->score[YELLOW]) see_yellow(g, f);
    if (!before || g->score[TURQUOISE] != before->score[TURQUOISE]) see_turquoise(g, f);
    if (!before || g->score[BLUE] != before->score[BLUE]) see_blue(g, f);
    if (!before || g->score[BROWN] != before->score[BROWN]) see_brown(g, f);
    if (!before || g->score[PINK] != before->score[PINK]) see_pink(g, f);
    see_foxes(g, f), see_actions(g, f), see_owed(g, f), see_time(g, f), see_dice(g, f);
}
