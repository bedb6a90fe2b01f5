/* Self-play with TD(lambda), and the functions that Python calls. */
#include "search.h"

#define MEMORY (1 << 19) /* positions remembered: enough that a batch's come from different games */
#define LONGEST_GAME 1024
#define LAYOUTS 4096
#define POOR_MOVE 3 /* points behind the best */

typedef struct {
    float rate, noise, lambda, shaping, variety, whims, sloppy, reuse, search; /* see schedule.py */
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
static Settings settings;
static Tally *tally;

static inline uint32_t random_bits(void) { /* SplitMix64 */
    uint64_t z = seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    return (z ^ z >> 27) * 0x94d049bb133111eb >> 32;
}

static inline int below(uint32_t limit) { return (uint64_t)random_bits() * limit >> 32; }
static inline float uniform(void) { return ((random_bits() >> 9) + 0.5f) / (1 << 23); }

/* A game's way of exploring. Whims last for some turns, and lead to sheets that the net would not choose:
 * those of people, and those of plans that it has not found yet. After that the game is played well. */
typedef struct {
    float noise, liking[5][5]; /* by area, and by row, side or pink's choice */
    float urge[END_TURN + 1];  /* by kind of move: some hoard their actions, and some squander them */
    float joker, greed, high;  /* for spending a joker, for each point scored at once, for each pip picked */
    float eager;               /* for each bonus earned at once */
    int noticed, until;        /* how many of the best moves are looked at, 0 for all; the first turn without whims */
    int from, lucky;           /* the first turn that is learned from; whether the dice are kind before it */
} Whim;

static void add_likings(Whim *whim, float strength) {
    for (int area = 0; area < 5; area++) {
        float liking = strength * (uniform() - 0.4f), fussiness = below(2) * strength;
        for (int spot = 0; spot < 5; spot++) whim->liking[area][spot] = liking + fussiness * (uniform() - 0.5f);
    }
}

/* A weak player: careless, or set in some ways, or both. It tends to be weak into the last rounds, where one
 * move can decide a long chain. */
static Whim any_beginner(const Game *g) {
    Whim whim = {.noise = 2 * powf(50, uniform()), .until = 1 + TURNS[g->players] * powf(uniform(), 0.4f)};
    if (below(3) == 0) return (Whim){.noise = 4 + 14 * uniform(), .noticed = 6, .urge[PASS] = -99, .until = whim.until};
    whim.urge[PASS] = below(4) ? -60 * uniform() : 0;
    whim.joker = below(2) * -4 * whim.noise * uniform();
    if (below(2)) add_likings(&whim, 40 * uniform());
    if (below(3) == 0) whim.urge[THROW_AGAIN] = 60 * (uniform() - 0.7f);
    if (below(2) == 0) whim.urge[EXTRA_DIE] = 80 * (uniform() - 0.4f);
    if (below(3) == 0) whim.greed = (6 + whim.noise) * uniform();
    if (below(4) == 0) whim.high = 8 * uniform();
    if (below(2) == 0) whim.eager = 80 * uniform();
    return whim;
}

static Whim any_whim(const Game *g, int sloppy) {
    if (sloppy) {
        Whim whim = any_beginner(g);
        int kind = below(8);
        /* What an early mistake costs shows only if good play follows it. */
        if (kind < 3) whim.until = 1 + below(TURNS[g->players] - 3);
        if (kind < 4) return whim;
        /* The other games only serve to reach an ending, and hurry there without searching. */
        whim.from = TURNS[g->players] - 2 - below(TURNS[g->players] / 3), whim.lucky = below(6) == 0;
        whim.until = whim.from + below(TURNS[g->players] - whim.from + 1);
        return whim;
    }
    if (uniform() >= settings.whims) return (Whim){0};
    Whim whim = {.noise = below(4) ? 0 : 6 * uniform(), .until = 1 + below(TURNS[g->players])};
    add_likings(&whim, 12 * uniform());
    return whim;
}

static int bonuses_of(const Game *g) { return g->open_count + g->foxes + g->unlocked[0] + g->unlocked[1] + g->unlocked[2]; }

static float appeal(const Game *g, const Whim *whim, Move move) {
    float points = whim->urge[move.kind];
    if (move.kind > BONUS) return points;
    points += whim->liking[move.area][move.area == BROWN ? 0 : move.spot] + (move.joker ? whim->joker : 0);
    if (move.kind == PICK) points += whim->high * (g->value[move.source] - 3);
    if (!whim->greed && !whim->eager) return points;
    Game next = after(g, move);
    int earned = bonuses_of(&next) - bonuses_of(g) + (move.kind == BONUS);
    return points + whim->greed * (total(&next) - total(g)) + whim->eager * earned;
}

static int explore(const Game *g, const Whim *whim, const Move *moves, const float *values, int count) {
    int chosen = 0, whimsical = g->turn < whim->until;
    float highest = -1e9f, noise = settings.noise + whimsical * whim->noise;
    for (int i = 0; i < count; i++) {
        float lot = values[i] + (whimsical ? appeal(g, whim, moves[i]) : 0);
        if (lot + 10 * noise < highest) continue;
        int ahead = 0;
        for (int j = 0; j < count && whimsical && whim->noticed; j++) ahead += values[j] > values[i];
        if (ahead && ahead >= whim->noticed) continue;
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

/* Take the best of some throws. */
static void throw_luckily(Game *g) {
    Game best = *g;
    float highest = -1e9f, values[MAX_MOVES];
    Move moves[MAX_MOVES];
    for (int n = 0; n < 3; n++) {
        Game thrown = *g;
        throw_dice(&thrown);
        float value = values[best_of(values, weigh_moves(&thrown, moves, values))];
        if (value > highest) highest = value, best = thrown;
    }
    *g = best;
}

static void note(Candidate *step, const Game *g) {
    see(g, 0, &step->sample.features);
    step->sample.head = head_of(g), step->banked = banked(g), step->by_chance = 0;
}

/* Each target starts from the best move, not the one tried, so that exploring does not lower the values.
 * Only throws bring noise, so only throws shorten the trace. A poor move ends it: what follows that says nothing
 * about the best. */
static void remember(Candidate *steps, int count) {
    float target = steps[count - 1].tried;
    for (Candidate *step = steps + count - 1; step >= steps; step--) {
        float trace = step->best - step->tried > POOR_MOVE ? 0 : step->by_chance ? settings.lambda : 1;
        target = step->best + trace * (target - step->tried);
        step->sample.target = target - step->banked;
        memory[remembered++ % MEMORY] = step->sample;
    }
}

/* Choose a move and note its value and the best one's. Good play follows a line to its end once it is found. */
static Move choose(const Game *g, const Whim *whim, Line *line, Candidate *step) {
    if (!line->length) {
        Move moves[MAX_MOVES];
        float values[MAX_MOVES];
        int count = weigh_moves(g, moves, values);
        if (settings.search && g->turn >= whim->from) search(g, moves, values, count, is_last_turn(g) ? LAST_TURN : USUAL, line);
        if (!settings.search || g->turn < whim->until) {
            int chosen = explore(g, whim, moves, values, count);
            int agrees = line->length && !memcmp(&moves[chosen], &line->moves[line->length - 1], sizeof(Move));
            step->best = line->length ? line->value : values[best_of(values, count)];
            step->tried = agrees ? step->best : values[chosen];
            line->length = 0;
            return moves[chosen];
        }
    }
    step->best = step->tried = line->value;
    return line->moves[--line->length];
}

static int play_game(Game *g, const Whim *whim) {
    static Candidate steps[LONGEST_GAME];
    Candidate *step = steps, *earliest = steps;
    Line line = {0};
    forget_sums();
    for (note(step, g); !has_ended(g); note(++step, g)) {
        if (g->phase == DONE) {
            if (g->turn % TURNS_A_ROUND[g->players] == g->seat) layouts[layout_count++ % LAYOUTS] = *g;
            next_turn(g);
            step->best = step->tried = 0; /* no choice: the target passes through */
            note(++step, g);
        }
        step->by_chance = awaits_dice(g);
        if (g->turn < whim->from) earliest = step + 1;
        if (step->by_chance && whim->lucky && step < earliest) throw_luckily(g);
        else if (step->by_chance) throw_dice(g);
        *g = after(g, choose(g, whim, &line, step));
    }
    if (step > earliest) remember(earliest, step - earliest);
    return step - earliest;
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
    return new_game(players, below(players), 6 + below(2), below(2));
}

/* Call this after changing the weights from outside. */
void take_weights(void) {
    for (int input = 0; input < INPUTS; input++) fix_row(input, 0, WIDE);
    merge_heads();
}

/* Play games and learn from them. The tally's scores are of the solo games under the default rules, without whims. */
void self_play(int games, uint64_t dice_seed, const Settings *wanted, Tally *out) {
    settings = *wanted, shaping = settings.shaping, tally = out, seed = dice_seed;
    take_weights();
    for (float due = 0; games > 0; games--) {
        int sloppy = uniform() < settings.sloppy, usual = uniform() >= settings.variety * (sloppy ? 3 : 1);
        Game g = usual ? new_game(1, 0, 7, 0) : any_game();
        Whim whim = any_whim(&g, sloppy);
        for (due += play_game(&g, &whim) * settings.reuse; due >= BATCH; due -= BATCH) learn_from_memory();
        if (!usual || whim.until) continue;
        tally->games++, tally->points += total(&g), tally->squares += total(&g) * total(&g), tally->foxes += g.foxes;
        for (int area = 0; area < 5; area++) tally->areas[area] += g.score[area];
    }
}

/* Play well to the end. The dice depend only on `luck` and on the moment. */
static int finish(Game g, uint64_t luck, int keep_layouts) {
    Line line = {0};
    Candidate unused;
    for (int again = 0; g.phase != OVER;) {
        seed = ((luck * 16 + g.turn) * 8 + g.phase) * 8 + again;
        if (awaits_dice(&g)) throw_dice(&g);
        Move move = choose(&g, &(Whim){0}, &line, &unused);
        again = move.kind == THROW_AGAIN ? again + 1 : 0;
        g = after(&g, move);
        if (g.phase != DONE) continue;
        if (keep_layouts && g.turn % 2 == 0) layouts[layout_count++ % LAYOUTS] = g;
        next_turn(&g);
    }
    return total(&g);
}

/* Play on from a position `count` times, and give each total. Two positions get the same dice from the same seed. */
void roll_out(const Game *start, int count, uint64_t dice_seed, float *totals) {
    settings = (Settings){.search = 1}, shaping = 0;
    forget_sums();
    while (start->players > 1 && layout_count < LAYOUTS) finish(new_game(1, 0, 7, 0), ~(uint64_t)layout_count, 1);
    Game g = *start;
    if (g.phase != OVER && !awaits_dice(&g)) { /* up to the next throw, all games are the same */
        Move moves[MAX_MOVES];
        float values[MAX_MOVES];
        Line line;
        search(&g, moves, values, weigh_moves(&g, moves, values), is_last_turn(&g) ? UTMOST : USUAL, &line);
        while (line.length) g = after(&g, line.moves[--line.length]);
        if (g.phase == DONE) next_turn(&g);
    }
    for (int n = 0; n < count; n++) totals[n] = finish(g, dice_seed << 20 | n, 0);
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
    shaping = 0;
    forget_sums();
    return value_of(&next, f);
}
