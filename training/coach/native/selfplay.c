/* Self-play with TD(lambda), and the functions that Python calls. */
#include "net.h"

#define MEMORY (1 << 17) /* positions remembered: enough that a batch's come from different games */
#define LONGEST_GAME 1024
#define LAYOUTS 4096

typedef struct {
    float rate, noise, lambda, shaping, variety, whims, sloppy, reuse, width; /* see schedule.py */
} Settings;

typedef struct {
    double games, points, squares, batches, loss, foxes, areas[5];
} Tally;

typedef struct {
    Sample sample;
    float banked;      /* the points in hand */
    float best, tried; /* the final score expected after the best next move, and after the one made */
    int by_chance;     /* whether a throw came before that move */
} Candidate;

static uint64_t seed;
static Sample memory[MEMORY];
static long remembered, layout_count;
static Game layouts[LAYOUTS]; /* recent final dice, to stand in for other seats' turns */
static Fixed sums[WIDE / 32];
static Features summed;
static Settings settings;
static Tally *tally;

static inline uint32_t random_bits(void) { /* SplitMix64 */
    uint64_t z = seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    return (z ^ z >> 27) * 0x94d049bb133111eb >> 32;
}

static inline int below(uint32_t limit) { return (uint64_t)random_bits() * limit >> 32; }
static inline float uniform(void) { return ((random_bits() >> 9) + 0.5f) / (1 << 23); }

static void forget_sums(void) { memset(sums, 0, sizeof sums), memset(&summed, 0, sizeof summed); }

/* Shaping pays for an even sheet, and for brown without gaps. Without it the net settles on two areas and never
 * finds the foxes, or on a full yellow area and a poor brown one, which is 25 points worse. */
static const float LEANING[5] = {-0.04f, 0.05f, 0.08f, 0.05f, 0};

static inline float banked(const Game *g) {
    if (!settings.shaping) return area_sum(g);
    float evenness = 2 * sqrtf(lowest(g)) + 0.9f * g->brown_count - 0.8f * g->brown_last + 0.3f * g->pink_count;
    for (int area = 0; area < 5; area++) evenness += LEANING[area] * g->score[area];
    for (int area = 0; area < 5; area++) evenness += sqrtf(g->score[area]);
    return area_sum(g) + settings.shaping * evenness;
}

static inline int has_ended(const Game *g) { return g->phase == DONE && g->turn + 1 == TURNS[g->players]; }

static inline float value_of(const Game *g, const Features *f) {
    if (has_ended(g)) return banked(g) + g->foxes * lowest(g);
    Activity a;
    shift_sums(sums, &summed, f);
    summed = *f;
    return banked(g) + forward(sums, &heads[head_of(g)], &a);
}

static inline Game after(const Game *g, Move move) {
    Game next = *g;
    play(&next, move);
    if (is_final(&next) && !next.extras && !owes_entry(&next)) next.phase = DONE;
    return next;
}

/* Whether another legal move does the same and more. */
static inline int is_outdone(const Game *g, Move move) {
    if (move.kind >= NO_MATCH) return move.kind == NO_MATCH;
    if (move.area == PINK && (move.kind == BONUS || move.joker == WILD) && move.number < 6) return 1;
    if (move.area == PINK && move.joker && move.number < g->value[move.source]) return 1;
    if (move.joker != WILD) return 0;
    int face = move.area == BLUE ? move.number - g->value[move.source == WHITE ? BLUE : WHITE] : move.number;
    return face >= 3 && g->numbered_jokers >> (face - 3) & 1;
}

static int weigh_moves(const Game *g, Move *moves, float *values) {
    Features here, there;
    int count = 0, legal = legal_moves(g, moves);
    Game seen = *g;
    if (seen.phase == PASSIVE_PICK) seen.phase = PASSIVE_FINAL;
    see(&seen, 0, &here);
    for (int i = 0; i < legal; i++) {
        if (is_outdone(g, moves[i])) continue;
        Game next = after(g, moves[i]);
        there = here;
        see(&next, g, &there);
        moves[count] = moves[i], values[count++] = value_of(&next, &there);
    }
    return count;
}

static inline int best_of(const float *values, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (values[i] > values[best]) best = i;
    return best;
}

/* Follow the best few moves through their bonuses and extra dice, as companion/coach/search.py does.
 * The others stay behind the best of those. */
static void deepen(const Game *g, const Move *moves, float *values, int count, int width, float margin) {
    float left[MAX_MOVES], best = -1e9f;
    memcpy(left, values, count * sizeof *left);
    for (int tried = 0; tried < MIN(width, count); tried++) {
        int i = best_of(left, count);
        if (left[i] < best - margin) break;
        left[i] = -1e9f;
        Game next = after(g, moves[i]);
        if (owes_entry(&next) || is_final(&next)) {
            Move further[MAX_MOVES];
            float worth[MAX_MOVES];
            int ways = weigh_moves(&next, further, worth);
            deepen(&next, further, worth, ways, 1, 0);
            values[i] = worth[best_of(worth, ways)];
        }
        best = fmaxf(best, values[i]);
    }
    for (int i = 0; i < count; i++)
        if (left[i] > -1e9f) values[i] = fminf(values[i], best - 0.01f);
}

/* A game's way of exploring. Whims last for some turns, and lead to sheets that the net would not choose:
 * those of people, and those of plans that it has not found yet. */
typedef struct {
    float noise, liking[5][5]; /* by area, and by row, side or pink's choice */
    int until;
} Whim;

static Whim any_whim(const Game *g) {
    float lot = uniform();
    if (lot > 1 - settings.sloppy) return (Whim){.noise = 2 * powf(15, uniform()), .until = TURNS[g->players]};
    if (lot >= settings.whims) return (Whim){0};
    Whim whim = {.noise = below(4) ? 0 : 6 * uniform(), .until = 1 + below(TURNS[g->players])};
    float strength = 12 * uniform();
    for (int area = 0; area < 5; area++) {
        float liking = strength * (uniform() - 0.4f), fussiness = below(2) * strength;
        for (int spot = 0; spot < 5; spot++) whim.liking[area][spot] = liking + fussiness * (uniform() - 0.5f);
    }
    return whim;
}

static int explore(const Game *g, const Whim *whim, const Move *moves, const float *values, int count) {
    int chosen = 0, whimsical = g->turn < whim->until;
    float highest = -1e9f, noise = settings.noise + whimsical * whim->noise;
    for (int i = 0; i < count; i++) {
        Move move = moves[i];
        float lot = values[i];
        if (whimsical && move.kind <= BONUS) lot += whim->liking[move.area][move.area == BROWN ? 0 : move.spot];
        if (lot + 10 * noise < highest) continue;
        lot -= noise * logf(-logf(uniform()));
        if (lot > highest) highest = lot, chosen = i;
    }
    return chosen;
}

static void throw_dice(Game *g) {
    if (g->phase == WAITING && g->players > 1 && layout_count) {
        const Game *other = &layouts[below(MIN(layout_count, LAYOUTS))];
        lay(g, other->value, other->place);
        return;
    }
    u8 value[6], order[6] = {0};
    for (int die = 0; die < 6; die++) {
        int at = below(die + 1);
        value[die] = 1 + below(6), order[die] = order[at], order[at] = die;
    }
    take_throw(g, value, order);
}

static void note(Candidate *step, const Game *g) {
    see(g, 0, &step->sample.features);
    step->sample.head = head_of(g), step->banked = banked(g), step->by_chance = 0;
}

/* Each target starts from the best move, not the one tried, so that exploring does not lower the values.
 * Only throws bring noise, so only throws shorten the trace. */
static void remember(Candidate *steps, int count) {
    float target = steps[count - 1].tried;
    for (Candidate *step = steps + count - 1; step >= steps; step--) {
        target = step->best + (step->by_chance ? settings.lambda : 1) * (target - step->tried);
        step->sample.target = target - step->banked;
        memory[remembered++ % MEMORY] = step->sample;
    }
}

static int play_game(Game *g, const Whim *whim) {
    static Candidate steps[LONGEST_GAME];
    Candidate *step = steps;
    forget_sums();
    for (note(step, g); !has_ended(g); note(++step, g)) {
        if (g->phase == DONE) {
            if (g->turn % TURNS_A_ROUND[g->players] == g->seat) layouts[layout_count++ % LAYOUTS] = *g;
            next_turn(g);
            step->best = step->tried = 0; /* no choice: the target passes through */
            note(++step, g);
        }
        if ((step->by_chance = awaits_dice(g))) throw_dice(g);
        Move moves[MAX_MOVES];
        float values[MAX_MOVES];
        int count = weigh_moves(g, moves, values);
        if (settings.width) deepen(g, moves, values, count, settings.width, 3);
        int chosen = explore(g, whim, moves, values, count);
        step->best = values[best_of(values, count)], step->tried = values[chosen];
        *g = after(g, moves[chosen]);
    }
    remember(steps, step - steps);
    return step - steps;
}

static void learn_from_memory(void) {
    const Sample *drawn[BATCH], *batch[BATCH];
    int start[HEADS + 1] = {0};
    for (int n = 0; n < BATCH; n++) drawn[n] = &memory[below(MIN(remembered, MEMORY))];
    for (int n = 0; n < BATCH; n++) start[drawn[n]->head + 1]++;
    for (int h = 0; h < HEADS; h++) start[h + 1] += start[h];
    for (int n = 0; n < BATCH; n++) batch[start[drawn[n]->head]++] = drawn[n];
    tally->loss += learn(batch, settings.rate), tally->batches++;
}

static Game any_game(void) {
    int players = 1 + below(4);
    return new_game(players, below(players), below(3) ? 7 : 6, !below(3));
}

/* Call this after changing the weights from outside. */
void take_weights(void) {
    for (int input = 0; input < INPUTS; input++) fix_row(input, 0, WIDE);
    merge_heads();
}

/* Play games and learn from them. The tally's scores are of the solo games under the default rules, without whims. */
void self_play(int games, uint64_t dice_seed, const Settings *wanted, Tally *out) {
    settings = *wanted, tally = out, seed = dice_seed;
    take_weights();
    for (float due = 0; games > 0; games--) {
        int usual = uniform() >= settings.variety;
        Game g = usual ? new_game(1, 0, 7, 0) : any_game();
        Whim whim = any_whim(&g);
        for (due += play_game(&g, &whim) * settings.reuse; due >= BATCH; due -= BATCH) learn_from_memory();
        if (!usual || whim.until) continue;
        tally->games++, tally->points += total(&g), tally->squares += total(&g) * total(&g), tally->foxes += g.foxes;
        for (int area = 0; area < 5; area++) tally->areas[area] += g.score[area];
    }
}

/* Play on from a position `count` times, with no search, and give each total. The dice depend only on the seed
 * and on the moment, so that two positions can be compared under much the same luck. */
void roll_out(const Game *start, int count, uint64_t dice_seed, float *totals) {
    settings = (Settings){0};
    forget_sums();
    for (int n = 0; n < count; n++) {
        Game g = *start;
        for (int again = 0; g.phase != OVER;) {
            Move moves[MAX_MOVES];
            float values[MAX_MOVES];
            seed = (((dice_seed * count + n) * 16 + g.turn) * 8 + g.phase) * 8 + again;
            if (awaits_dice(&g)) throw_dice(&g);
            Move move = moves[best_of(values, weigh_moves(&g, moves, values))];
            again = move.kind == THROW_AGAIN ? again + 1 : 0;
            g = after(&g, move);
            if (g.phase == DONE) next_turn(&g);
        }
        totals[n] = total(&g);
    }
}

void *learner_state(void) { return &learner; }
void forget_games(void) { remembered = layout_count = 0; }

void sizes(int *out) {
    memcpy(out, (int[]){INPUTS, WIDE, NARROW, HEADS, SLOTS, MAX_MOVES, sizeof(Game)}, 7 * sizeof *out);
}

/* The twin, move by move, for the tests that hold it equal to the engine. */

void twin_start(Game *g, int players, int seat, int bar_slot, int blue_white) {
    *g = new_game(players, seat, bar_slot, blue_white);
}

void twin_throw(Game *g, const u8 *value, const u8 *order) { take_throw(g, value, order); }
void twin_lay(Game *g, const u8 *value, const u8 *place) { lay(g, value, place); }
int twin_moves(const Game *g, Move *moves) { return legal_moves(g, moves); }
int twin_total(const Game *g) { return total(g); }

void twin_play(Game *g, const Move *move) {
    play(g, *move);
    if (g->phase == DONE) next_turn(g);
}

/* Give the features after a move, found as self-play finds them, and return the final score expected. */
float twin_weigh(const Game *g, const Move *move, Features *f) {
    Game seen = *g, next = after(g, *move);
    if (seen.phase == PASSIVE_PICK) seen.phase = PASSIVE_FINAL;
    see(&seen, 0, f), see(&next, g, f);
    settings.shaping = 0;
    forget_sums();
    return value_of(&next, f);
}
