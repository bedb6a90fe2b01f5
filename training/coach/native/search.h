/* Weighing a seat's moves up to the next throw: a twin of companion/coach/search.py. */
#pragma once
#include "net.h"

#define LONGEST_LINE 128
#define NODES 32768

typedef struct {
    float margin;
    int budget;
} Effort;

/* USUAL is less than the coach's own: that gains a point, and would double the time of a game. */
static const Effort USUAL = {3, 300}, LAST_TURN = {60, 2000}, UTMOST = {200, 20000};

typedef struct {
    int length;
    float value;
    Move moves[LONGEST_LINE]; /* the last is played first */
} Line;

typedef struct {
    Game before;
    int parent; /* the node that led to `before`, or -1 */
} Branch;

typedef struct {
    Move move;
    float value;
    int branch;
} Node;

static float shaping;
static Fixed sums[ROW];
static Features summed;

static void forget_sums(void) { memset(sums, 0, sizeof sums), memset(&summed, 0, sizeof summed); }

/* Shaping pays for an even sheet, and for brown without gaps. Without it the net settles on two areas and never
 * finds the foxes, or on a full yellow area and a poor brown one, which is 25 points worse. */
static const float LEANING[5] = {-0.04f, 0.05f, 0.08f, 0.05f, 0};

static inline float banked(const Game *g) {
    if (!shaping) return area_sum(g);
    float evenness = 2 * sqrtf(lowest(g)) + 0.9f * g->brown_count - 0.8f * g->brown_last + 0.3f * g->pink_count;
    for (int area = 0; area < 5; area++) evenness += LEANING[area] * g->score[area];
    for (int area = 0; area < 5; area++) evenness += sqrtf(g->score[area]);
    return area_sum(g) + shaping * evenness;
}

static inline int is_last_turn(const Game *g) { return g->turn + 1 == TURNS[g->players]; }
static inline int has_ended(const Game *g) { return g->phase == DONE && is_last_turn(g); }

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

static Branch branches[NODES];
static Node nodes[NODES];
static int waiting[NODES], branch_count, node_count, waiting_count; /* `waiting` is a heap of nodes */
static struct { int search, branch; } visited[2 * NODES];
static int search_count;

static void push(int node) {
    int at = waiting_count++;
    for (; at && nodes[waiting[(at - 1) / 2]].value < nodes[node].value; at = (at - 1) / 2)
        waiting[at] = waiting[(at - 1) / 2];
    waiting[at] = node;
}

static int pop(void) {
    int top = waiting[0], last = waiting[--waiting_count], at = 0;
    for (int child; (child = 2 * at + 1) < waiting_count; at = child) {
        child += child + 1 < waiting_count && nodes[waiting[child + 1]].value > nodes[waiting[child]].value;
        if (nodes[waiting[child]].value <= nodes[last].value) break;
        waiting[at] = waiting[child];
    }
    waiting[at] = last;
    return top;
}

/* Entries made in another order often reach the same state. A new one is noted as the next branch. */
static int is_new(const Game *g) {
    uint64_t words[(sizeof *g + 7) / 8] = {0}, hash = 0;
    memcpy(words, g, sizeof *g);
    for (unsigned i = 0; i < sizeof words / 8; i++) hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15;
    int at = (hash >> 40) % (2 * NODES);
    for (; visited[at].search == search_count; at = (at + 1) % (2 * NODES))
        if (!memcmp(&branches[visited[at].branch].before, g, sizeof *g)) return 0;
    visited[at].search = search_count, visited[at].branch = branch_count;
    return 1;
}

/* Add a state's moves, and return the node of the best. The others wait. */
static int branch_out(const Game *g, int parent, const Move *moves, const float *values, int count) {
    int best = node_count + best_of(values, count);
    branches[branch_count] = (Branch){*g, parent};
    for (int i = 0; i < count; i++, node_count++) {
        nodes[node_count] = (Node){moves[i], values[i], branch_count};
        if (node_count != best) push(node_count);
    }
    branch_count++;
    return best;
}

/* Find the best line that begins with one of some weighed moves. Again and again, the most promising move not yet
 * followed, at any depth, is taken to its end. */
static void search(const Game *g, const Move *moves, const float *values, int count, Effort effort, Line *line) {
    branch_count = node_count = waiting_count = 0, search_count++;
    push(branch_out(g, -1, moves, values, count));
    int best = -1;
    while (waiting_count && node_count - count < effort.budget &&
           (best < 0 || nodes[waiting[0]].value >= nodes[best].value - effort.margin))
        for (int node = pop();;) {
            Game next = after(&branches[nodes[node].branch].before, nodes[node].move);
            if (!owes_entry(&next) && !is_final(&next)) {
                if (best < 0 || nodes[node].value > nodes[best].value) best = node;
                break;
            }
            if (!next.matches) next.match_number = 0;
            if (!is_new(&next)) break;
            Move further[MAX_MOVES];
            float worth[MAX_MOVES];
            node = branch_out(&next, node, further, worth, weigh_moves(&next, further, worth));
        }
    line->value = nodes[best].value;
    for (line->length = 0; best >= 0; best = branches[nodes[best].branch].parent)
        line->moves[line->length++] = nodes[best].move;
}
