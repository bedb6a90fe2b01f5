/* The rules as one seat meets them: a twin of companion.rules that is quick enough to learn from.
 * Solo is complete. In a larger game the other seats are not played: `lay` puts down the dice they leave. */
#pragma once
#include <stdint.h>
#include <string.h>

typedef uint8_t u8;
#define COUNT __builtin_popcount
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX_MOVES 512

/* Areas and the "?" bonuses share their numbers with the dice; white and ?any are 5. */
enum { YELLOW, TURQUOISE, BLUE, BROWN, PINK, WHITE, ANY = WHITE, REROLL, JOKER, EXTRA, FOX, NONE };
enum { FIELD_I, FIELD_II, FIELD_III, PLATTER, HAND };
enum { THROW_I, THROW_II, THROW_III, ACTIVE_FINAL, WAITING, PASSIVE_FINAL, DONE, PASSIVE_PICK, OVER };
enum { PICK, EXTRA_DIE, MATCH, BONUS, NO_MATCH, THROW_AGAIN, PASS, END_TURN };
enum { NO_JOKER = 0, WILD = 7 };

typedef struct {
    u8 yellow[3], turquoise[5]; /* a row is a bit for each number */
    u8 blue_length[2], blue_end[2];
    u8 brown_last, brown_count, pink_count, foxes;
    u8 score[5], blue_extremes;
    u8 unlocked[3], rerolls, extras, numbered_jokers, wild_jokers;
    u8 open[6], open_count, matches, match_number;
    u8 value[6], place[6], taken;
    u8 phase, thrown, turn, players, seat, bar_slot, blue_white;
} Game;

/* `source` is the die, or the kind of "?". `spot` is the row, the side, the brown field, or 1 for pink's star. */
typedef struct {
    u8 kind, source, area, spot, number, joker;
} Move;

static const u8 GREY_ROW[7] = {0, 2, 2, 1, 1, 0, 0};
static const u8 YELLOW_POINTS[7] = {0, 2, 6, 12, 20, 30, 42};
static const u8 YELLOW_BONUS[2][6] = {{REROLL, JOKER, PINK, EXTRA, TURQUOISE, FOX},
                                      {JOKER, TURQUOISE, BLUE, BROWN, YELLOW, EXTRA}};
static const u8 TINTED[5] = {63, 31, 7, 3, 1};
static const u8 TURQUOISE_ROW_BONUS[5] = {FOX, EXTRA, BROWN, TURQUOISE, NONE};
static const u8 TURQUOISE_COLUMN_BONUS[6] = {BROWN, PINK, YELLOW, JOKER, BLUE, REROLL};
static const u8 BLUE_POINTS[7] = {0, 3, 6, 9, 13, 17, 22};
static const u8 BLUE_BONUS[2][6] = {{NONE, JOKER, YELLOW, NONE, PINK, EXTRA},
                                    {NONE, REROLL, BROWN, NONE, TURQUOISE, FOX}};
static const u8 BROWN_NUMBERS[12] = {1, 5, 3, 4, 2, 6, 4, 5, 2, 1, 6, 3};
static const u8 BROWN_BONUS[12] = {NONE, JOKER, PINK, NONE, REROLL, TURQUOISE, NONE, EXTRA, BLUE, NONE, YELLOW, FOX};
static const u8 BROWN_POINTS[13] = {0, 2, 5, 9, 14, 20, 27, 35, 44, 54, 65, 77, 90};
static const u8 PINK_STAR[12] = {0, 1, 2, 2, 1, 2, 2, 1, 3, 2, 2, 3};
static const u8 PINK_BONUS[12] = {NONE, REROLL, BLUE, EXTRA, JOKER, YELLOW, BROWN, REROLL, FOX, BLUE, TURQUOISE, ANY};
static const u8 ROUND_BONUS[6] = {REROLL, EXTRA, JOKER, ANY, NONE, NONE};
static const u8 BAR_BONUS[3] = {FOX, PINK, BROWN};
static const u8 TURNS_A_ROUND[5] = {0, 2, 2, 3, 4};
static const u8 TURNS[5] = {0, 12, 12, 15, 16};

static inline int lowest(const Game *g) {
    int low = g->score[0];
    for (int area = 1; area < 5; area++) low = MIN(low, g->score[area]);
    return low;
}

static inline int area_sum(const Game *g) {
    return g->score[0] + g->score[1] + g->score[2] + g->score[3] + g->score[4];
}

static inline int total(const Game *g) { return area_sum(g) + g->foxes * lowest(g); }
static inline int owes_entry(const Game *g) { return g->matches || g->open_count; }
static inline int is_final(const Game *g) { return g->phase == ACTIVE_FINAL || g->phase == PASSIVE_FINAL; }

static inline int awaits_dice(const Game *g) {
    return !owes_entry(g) && (g->phase == WAITING || (g->phase <= THROW_III && !g->thrown));
}

static inline int column(const u8 *rows, int count, int number) {
    int cells = 0;
    for (int row = 0; row < count; row++) cells |= (rows[row] >> (number - 1) & 1) << row;
    return cells;
}

static inline int blue_fits(const Game *g, int side, int number) {
    int end = g->blue_end[side];
    if (g->blue_length[side] == 6 || number < 2 || number > 12) return 0;
    return number == end + 2 * side - 1 || (number == 7 && end != 7);
}

static inline int equals_at(const Game *g, int die, int number, int on_platter) {
    int count = 0;
    for (int other = 0; other < 6; other++)
        count += other != die && g->value[other] == number &&
                 (on_platter ? g->place[other] == PLATTER : g->place[other] < PLATTER);
    return count;
}

/* Listing moves */

static inline Move *add(Move *out, Move move, int spot, int number) {
    move.spot = spot, move.number = number;
    *out = move;
    return out + 1;
}

/* Add each way to enter `number` in the move's area. `place` is HAND for a "?", which takes any yellow row. */
static inline Move *add_marks(const Game *g, Move *out, Move move, int number, int place) {
    switch (move.area) {
    case YELLOW:
        for (int row = 0; row < 3; row++)
            if ((place == HAND || row == (place == PLATTER ? GREY_ROW[number] : place)) &&
                !(g->yellow[row] >> (number - 1) & 1))
                out = add(out, move, row, number);
        break;
    case TURQUOISE:
        for (int row = 0; row < 5; row++)
            if (!(g->turquoise[row] >> (number - 1) & 1)) out = add(out, move, row, number);
        break;
    case BLUE:
        for (int side = 0; side < 2; side++)
            if (blue_fits(g, side, number)) out = add(out, move, side, number);
        break;
    case BROWN:
        for (int field = g->brown_last; field < 12; field++)
            if (BROWN_NUMBERS[field] == number) out = add(out, move, field, number);
        break;
    default:
        if (g->pink_count < 12) out = add(out, move, 0, number);
        if (g->pink_count < 12 && g->pink_count) out = add(out, move, 1, number);
    }
    return out;
}

static Move *add_face(const Game *g, Move *out, Move move, int face, int place) {
    int white = move.source == WHITE, partner = g->value[white ? BLUE : WHITE];
    for (move.area = white ? 0 : move.source; move.area <= (white ? PINK : move.source); move.area++)
        out = add_marks(g, out, move, move.area == BLUE ? face + partner : face, place);
    return out;
}

static Move *add_die(const Game *g, Move *out, int kind, int die, int place) {
    out = add_face(g, out, (Move){kind, die}, g->value[die], place);
    for (int face = 1; face <= 6; face++) {
        if (face == g->value[die]) continue;
        if (face >= 3 && g->numbered_jokers >> (face - 3) & 1)
            out = add_face(g, out, (Move){kind, die, .joker = face}, face, place);
        if (g->wild_jokers) out = add_face(g, out, (Move){kind, die, .joker = WILD}, face, place);
    }
    return out;
}

static Move *add_bonuses(const Game *g, Move *out) {
    for (int kind = 0; kind <= ANY; kind++) {
        if (!g->open[kind]) continue;
        for (int area = kind == ANY ? 0 : kind; area <= (kind == ANY ? PINK : kind); area++) {
            int from = 1, to = 6;
            if (area == BLUE && g->blue_white) from += g->value[WHITE], to += g->value[WHITE];
            else if (area == BLUE) to = 12;
            for (int number = from; number <= to; number++)
                out = add_marks(g, out, (Move){BONUS, kind, area}, number, HAND);
        }
    }
    return out;
}

static Move *add_passive_picks(const Game *g, Move *out) {
    int fits = 0;
    for (int die = 0; die < 6; die++) {
        if (g->place[die] != PLATTER) continue;
        Move *first = out;
        out = add_die(g, out, PICK, die, PLATTER);
        fits |= out > first && first->joker == NO_JOKER;
    }
    for (int die = 0; die < 6 && !fits; die++)
        if (g->place[die] != PLATTER) out = add_die(g, out, PICK, die, PLATTER);
    return out;
}

static int legal_moves(const Game *g, Move *moves) {
    Move *out = moves;
    if (g->matches) {
        out = add_marks(g, out, (Move){MATCH, 0, TURQUOISE}, g->match_number, HAND);
        *out++ = (Move){NO_MATCH};
    } else if (g->open_count) {
        out = add_bonuses(g, out);
    } else if (is_final(g)) {
        for (int die = 0; die < 6 && g->extras; die++)
            if (!(g->taken >> die & 1)) out = add_die(g, out, EXTRA_DIE, die, g->place[die]);
        *out++ = (Move){END_TURN};
    } else if (g->phase == PASSIVE_PICK) {
        out = add_passive_picks(g, out);
        *out++ = (Move){PASS};
    } else if (g->phase <= THROW_III && g->thrown) {
        for (int die = 0; die < 6; die++)
            if (g->place[die] == HAND) out = add_die(g, out, PICK, die, g->phase);
        if (g->rerolls) *out++ = (Move){THROW_AGAIN};
        *out++ = (Move){PASS};
    }
    return out - moves;
}

/* Making moves */

static void earn(Game *g, int bonus) {
    if (bonus <= ANY) g->open[bonus]++, g->open_count++;
    else if (bonus == FOX) g->foxes++;
    else if (bonus != NONE && g->unlocked[bonus - REROLL] < 7) {
        int slot = ++g->unlocked[bonus - REROLL];
        if (bonus == REROLL) g->rerolls++;
        else if (bonus == EXTRA) g->extras++;
        else if (slot <= 4) g->numbered_jokers |= 1 << (slot - 1);
        else g->wild_jokers++;
        if (slot == g->bar_slot) earn(g, BAR_BONUS[bonus - REROLL]);
    }
}

static inline void cross_yellow(Game *g, int row, int cell) {
    int before = COUNT(g->yellow[row]);
    g->yellow[row] |= 1 << cell;
    g->score[YELLOW] += YELLOW_POINTS[before + 1] - YELLOW_POINTS[before];
    if (row > 0 && g->yellow[row - 1] >> cell & 1) earn(g, YELLOW_BONUS[row - 1][cell]);
    if (row < 2 && g->yellow[row + 1] >> cell & 1) earn(g, YELLOW_BONUS[row][cell]);
}

static inline void cross_turquoise(Game *g, int row, int cell) {
    g->turquoise[row] |= 1 << cell;
    g->score[TURQUOISE] += COUNT(g->turquoise[row]);
    if (!(TINTED[row] >> cell & 1)) return;
    if ((g->turquoise[row] & TINTED[row]) == TINTED[row]) earn(g, TURQUOISE_ROW_BONUS[row]);
    if (column(g->turquoise, 5, cell + 1) == (column(g->turquoise, 5, cell + 1) | column(TINTED, 5, cell + 1)))
        earn(g, TURQUOISE_COLUMN_BONUS[cell]);
}

static inline void enter(Game *g, Move move) {
    int spot = move.spot, number = move.number;
    switch (move.area) {
    case YELLOW: cross_yellow(g, spot, number - 1); break;
    case TURQUOISE: cross_turquoise(g, spot, number - 1); break;
    case BLUE:
        earn(g, BLUE_BONUS[spot][g->blue_length[spot]++]);
        g->blue_end[spot] = number;
        g->blue_extremes += number <= 4 || number >= 10;
        g->score[BLUE] = BLUE_POINTS[g->blue_length[0]] + BLUE_POINTS[g->blue_length[1]] + 4 * g->blue_extremes;
        break;
    case BROWN:
        if (spot == g->brown_last) earn(g, BROWN_BONUS[spot]);
        g->brown_last = spot + 1;
        g->score[BROWN] = BROWN_POINTS[++g->brown_count];
        break;
    default:
        g->score[PINK] += spot ? number * PINK_STAR[g->pink_count] : (number + 1) / 2;
        if (!spot) earn(g, PINK_BONUS[g->pink_count]);
        g->pink_count++;
    }
}

static inline void enter_die(Game *g, Move move, int on_platter) {
    if (move.joker == WILD) g->wild_jokers--;
    else if (move.joker) g->numbered_jokers &= ~(1 << (move.joker - 3));
    enter(g, move);
    if (move.area == TURQUOISE)
        g->matches = equals_at(g, move.source, move.number, on_platter), g->match_number = move.number;
}

static inline void next_throw(Game *g) {
    int in_hand = 0;
    for (int die = 0; die < 6; die++) {
        if (g->place[die] == HAND && g->phase == THROW_III) g->place[die] = PLATTER;
        in_hand |= g->place[die] == HAND;
    }
    g->phase = in_hand ? g->phase + 1 : ACTIVE_FINAL;
    g->thrown = 0;
}

static inline int has_bonus_entry(const Game *g) {
    if ((g->open[PINK] || g->open[ANY]) && g->pink_count < 12) return 1;
    if ((g->open[BROWN] || g->open[ANY]) && g->brown_last < 12) return 1;
    if ((g->open[YELLOW] || g->open[ANY]) && (g->yellow[0] & g->yellow[1] & g->yellow[2]) != 63) return 1;
    if ((g->open[TURQUOISE] || g->open[ANY]) && g->score[TURQUOISE] < 105) return 1;
    Move moves[MAX_MOVES];
    return add_bonuses(g, moves) > moves;
}

static inline void drop_the_impossible(Game *g) {
    if (g->matches && column(g->turquoise, 5, g->match_number) == 31) g->matches = 0;
    if (!g->matches && g->open_count && !has_bonus_entry(g)) memset(g->open, 0, 6), g->open_count = 0;
}

/* END_TURN stops at DONE, before the next round's bonus: `next_turn` goes on from there. */
static inline void play(Game *g, Move move) {
    switch (move.kind) {
    case PICK:
        enter_die(g, move, g->phase == PASSIVE_PICK);
        if (g->phase != PASSIVE_PICK) {
            for (int die = 0; die < 6; die++)
                if (g->place[die] == HAND && g->value[die] < g->value[move.source]) g->place[die] = PLATTER;
            g->place[move.source] = g->phase;
        }
        /* fall through */
    case PASS:
        if (g->phase == PASSIVE_PICK) g->phase = PASSIVE_FINAL;
        else next_throw(g);
        break;
    case EXTRA_DIE:
        g->extras--, g->taken |= 1 << move.source;
        enter_die(g, move, g->place[move.source] == PLATTER);
        break;
    case MATCH: g->matches--, enter(g, move); break;
    case NO_MATCH: g->matches = 0; break;
    case BONUS: g->open[move.source]--, g->open_count--, enter(g, move); break;
    case THROW_AGAIN: g->rerolls--, g->thrown = 0; break;
    case END_TURN: g->phase = DONE;
    }
    drop_the_impossible(g);
}

static void begin_turn(Game *g) {
    int each = TURNS_A_ROUND[g->players];
    g->phase = g->turn % each == g->seat ? THROW_I : WAITING;
    g->thrown = g->taken = 0;
    memset(g->place, HAND, 6);
    if (g->turn % each == 0) earn(g, ROUND_BONUS[g->turn / each]);
    drop_the_impossible(g);
}

static void next_turn(Game *g) {
    if (g->turn + 1 == TURNS[g->players]) g->phase = OVER;
    else g->turn++, begin_turn(g);
}

static Game new_game(int players, int seat, int bar_slot, int blue_white) {
    Game g = {.blue_end = {7, 7}, .players = players, .seat = seat, .bar_slot = bar_slot, .blue_white = blue_white};
    begin_turn(&g);
    return g;
}

/* Put down the final dice of another seat's turn. */
static void lay(Game *g, const u8 *value, const u8 *place) {
    memcpy(g->value, value, 6), memcpy(g->place, place, 6);
    g->phase = PASSIVE_PICK;
}

/* Take a throw of the dice in hand. `order` lists all six, nearest the platter first. */
static void take_throw(Game *g, const u8 *value, const u8 *order) {
    if (g->phase != WAITING) {
        for (int die = 0; die < 6; die++)
            if (g->place[die] == HAND) g->value[die] = value[die];
        g->thrown = 1;
        return;
    }
    u8 place[6], field = FIELD_I;
    for (int i = 0; i < 6; i++) {
        int ahead = 0;
        for (int j = 0; j < 6; j++)
            ahead += value[order[j]] < value[order[i]] || (value[order[j]] == value[order[i]] && j < i);
        place[order[i]] = ahead < 3 ? PLATTER : field++;
    }
    lay(g, value, place);
}
