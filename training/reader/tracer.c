/* A small ray tracer for dice on a table. Lengths are in die edges, and z is up.
 * Every solid is a rounded box cut by a sphere. tracer.py mirrors the structs. */
#include <math.h>
#include <stdlib.h>

typedef struct { float x, y, z; } V;
typedef struct {
    V at, axis[3], half, colour, vein, pip, accent;
    float round, sphere, pipped, marble, gloss, clear, dimple, metal, ring, lip, waves, sink, glow;
    float pip_radius, one_radius, spread, six_spread, straight_two, mirrored, accent_four;
} Solid;
typedef struct { V at, colour; float size; } Lamp;
typedef struct {
    V eye, corner, right, down, ambient, rim_colour;
    Lamp lamps[3];
    float sheen, tray_x, tray_y, half_x, half_y, corner_radius, rim_width, rim_height, rim_round;
} Stage;
typedef struct { V light[3]; float open; } Lit;
enum { GROUND = -1, RIM = -2, MOST = 128 };

static inline float lo(float a, float b) { return a < b ? a : b; }
static inline float hi(float a, float b) { return a > b ? a : b; }
static inline V add(V a, V b) { return (V){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline V sub(V a, V b) { return (V){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline V mul(V a, V b) { return (V){a.x * b.x, a.y * b.y, a.z * b.z}; }
static inline V by(V a, float k) { return (V){a.x * k, a.y * k, a.z * k}; }
static inline V along(V a, V d, float t) { return add(a, by(d, t)); }
static inline V mix(V a, V b, float t) { return along(a, sub(b, a), t); }
static inline float dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float length(V a) { return sqrtf(dot(a, a)); }
static inline V unit(V a) { return by(a, 1 / (length(a) + 1e-9f)); }
static inline float ramp(float a, float b, float x) {
    float t = lo(1, hi(0, (x - a) / (b - a)));
    return t * t * (3 - 2 * t);
}
static inline V inward(const Solid *s, V d) { return (V){dot(s->axis[0], d), dot(s->axis[1], d), dot(s->axis[2], d)}; }
static inline V outward(const Solid *s, V d) { return along(along(by(s->axis[0], d.x), s->axis[1], d.y), s->axis[2], d.z); }
static inline float reach(const Solid *s) { return lo(s->sphere, length(s->half)) + .01f; }

static inline float gap(const Solid *s, V p) {
    V q = {fabsf(p.x) - s->half.x + s->round, fabsf(p.y) - s->half.y + s->round, fabsf(p.z) - s->half.z + s->round};
    float box = length((V){hi(q.x, 0), hi(q.y, 0), hi(q.z, 0)}) + lo(hi(q.x, hi(q.y, q.z)), 0) - s->round;
    float ball = length(p) - s->sphere, blend = hi(.03f - fabsf(box - ball), 0);
    return hi(box, ball) + blend * blend * 8;
}

/* How far a point lies outside the tray's floor, seen from above. */
static inline float beyond_floor(const Stage *g, V p) {
    float x = fabsf(p.x - g->tray_x) - g->half_x + g->corner_radius;
    float y = fabsf(p.y - g->tray_y) - g->half_y + g->corner_radius;
    return length((V){hi(x, 0), hi(y, 0), 0}) + lo(hi(x, y), 0) - g->corner_radius;
}

static inline float rim_gap(const Stage *g, V p) {
    float x = fabsf(beyond_floor(g, p) - g->rim_width / 2) - g->rim_width / 2 + g->rim_round;
    float z = p.z - g->rim_height + g->rim_round;
    return length((V){hi(x, 0), hi(z, 0), 0}) + lo(hi(x, z), 0) - g->rim_round;
}

static float hit_solid(const Solid *s, V eye, V ray) {
    V o = sub(eye, s->at);
    float b = -dot(o, ray), r = reach(s), chord = r * r - dot(o, o) + b * b;
    if (chord < 0) return 1e9f;
    chord = sqrtf(chord);
    V p = inward(s, o), d = inward(s, ray);
    for (float t = b - chord, n = 0; t < b + chord && n < 40; n++) {
        float step = gap(s, along(p, d, t));
        if (step < .003f) return t;
        t += step;
    }
    return 1e9f;
}

static float hit_rim(const Stage *g, V ray, float ground) {
    if (g->rim_height <= 0) return 1e9f;
    for (float t = (g->rim_height - g->eye.z) / ray.z, n = 0; t < ground && n < 40; n++) {
        float step = rim_gap(g, along(g->eye, ray, t));
        if (step < .005f) return t;
        t += step;
    }
    return 1e9f;
}

/* The share of a lamp that a solid leaves visible. The gap along a ray is convex: search its minimum. */
static float past_solid(const Solid *s, V p, V toward, float size) {
    V o = sub(p, s->at);
    float b = -dot(o, toward), r = reach(s), wide = r + size * hi(b, 0);
    if (b + r < 0 || dot(o, o) - b * b > wide * wide) return 1;
    V q = inward(s, o), d = inward(s, toward);
    float near = hi(.02f, b - r), far = b + r;
    float t0 = far - .618f * (far - near), t1 = near + .618f * (far - near);
    float g0 = gap(s, along(q, d, t0)), g1 = gap(s, along(q, d, t1));
    for (int n = 0; n < 6; n++) {
        if (g0 < g1) { far = t1; t1 = t0; g1 = g0; t0 = far - .618f * (far - near); g0 = gap(s, along(q, d, t0)); }
        else { near = t0; t0 = t1; g0 = g1; t1 = near + .618f * (far - near); g1 = gap(s, along(q, d, t1)); }
    }
    float soft = size * t0 + .01f;
    return ramp(-lo(soft, .45f), soft, lo(g0, g1));
}

static Lit light_at(const Stage *g, const Solid *solids, int count, int self, V p) {
    Lit lit = {.open = 1};
    float beyond = g->rim_height > 0 && self != RIM ? beyond_floor(g, p) : 0;
    for (int k = 0; k < 3; k++) {
        const Lamp *lamp = &g->lamps[k];
        if (lamp->colour.y <= 0) continue;
        V to = sub(lamp->at, p), toward = unit(to), share = by(lamp->colour, dot(lamp->at, lamp->at) / dot(to, to));
        for (int i = 0; i < count; i++) {
            float seen = i == self ? 1 : past_solid(&solids[i], p, toward, lamp->size);
            if (seen < 1) share = mul(share, mix(by(solids[i].colour, solids[i].clear * .7f), (V){1, 1, 1}, seen));
        }
        if (beyond < 0 && p.z < g->rim_height) {
            float t = (g->rim_height - p.z) / toward.z, soft = lamp->size * t + .02f;
            share = by(share, ramp(soft, -soft, beyond_floor(g, along(p, toward, t)) - g->rim_round / 3));
        }
        lit.light[k] = share;
    }
    for (int i = 0; i < count; i++) {
        V o = sub(p, solids[i].at);
        float r = reach(&solids[i]) + .7f;
        if (i != self && dot(o, o) < r * r && o.z < solids[i].half.z * .8f)
            lit.open *= 1 - .6f * ramp(.7f, -.2f, gap(&solids[i], inward(&solids[i], o)));
    }
    if (beyond < 0) lit.open *= 1 - .4f * ramp(-g->rim_height, 0, beyond);
    return lit;
}

/* Returns the distance to the nearest pip's centre, in pip radii, and that pip's offset. */
static float nearest_pip(const Solid *s, V p, int *number, V *offset) {
    V a = {fabsf(p.x), fabsf(p.y), fabsf(p.z)}, eu = {0, 1, 0}, ev = {0, 0, 1};
    int n = p.x > 0 ? 2 : 5;
    if (a.z >= a.x && a.z >= a.y) { n = p.z > 0 ? 1 : 6; ev = (V){1, 0, 0}; }
    else if (a.y >= a.x) { n = p.y > 0 ? 3 : 4; eu = (V){1, 0, 0}; }
    if (s->mirrored > 0) eu = by(eu, -1);
    float u = dot(p, eu) / (2 * s->half.x), v = dot(p, ev) / (2 * s->half.x), d = s->spread;
    float cu = copysignf(d, u), cv = copysignf(d, v);
    if (n == 2 && s->straight_two > 0) { cu *= .85f; cv = 0; }
    else if (n <= 3) cu = cv = copysignf(d, u + v);
    if (n == 6) { cu *= s->six_spread; cv = fabsf(v) < d * .53f ? 0 : cv * 1.06f; }
    if (n == 1 || (n % 2 && u * u + v * v < (u - cu) * (u - cu) + (v - cv) * (v - cv))) cu = cv = 0;
    *number = n;
    *offset = by(along(by(eu, u - cu), ev, v - cv), 1 / (n == 1 ? s->one_radius : s->pip_radius));
    return length(*offset);
}

static V shade(const Stage *g, const Lit *lit, V p, V n, V ray, V albedo, V shine, float rough, V bounce) {
    V light = by(mix(mul(bounce, add(g->ambient, by(g->lamps[0].colour, .5f))), g->ambient, .5f + .5f * n.z), lit->open);
    V mirror = along(ray, n, -2 * dot(ray, n)), glint = by(g->ambient, ramp(-.2f, .6f, mirror.z));
    for (int k = 0; k < 3; k++) {
        if (g->lamps[k].colour.y <= 0) continue;
        V toward = unit(sub(g->lamps[k].at, p));
        float wide = g->lamps[k].size + rough, off = length(sub(mirror, toward));
        light = along(light, lit->light[k], hi(0, dot(n, toward)));
        glint = along(glint, lit->light[k], ramp(wide * 1.2f + rough, wide * .7f - rough, off) / (wide * wide));
    }
    return add(mul(albedo, light), mul(shine, glint));
}

static V shade_solid(const Stage *g, const Solid *s, const Lit *lit, V p, V ray, V floor, float grain) {
    V q = inward(s, sub(p, s->at)), offset;
    float e = .004f, here = gap(s, q), rough = .03f + .4f * (1 - s->gloss);
    V n = unit((V){gap(s, add(q, (V){e, 0, 0})) - here, gap(s, add(q, (V){0, e, 0})) - here, gap(s, add(q, (V){0, 0, e})) - here});
    float facing = 1 + dot(outward(s, n), ray), fresnel = .035f + .4f * facing * facing * facing * facing;
    V albedo = mix(s->colour, s->vein, s->marble * grain), shine = {fresnel, fresnel, fresnel};
    if (s->pipped > 0) {
        int number;
        if (s->clear > 0) {  /* the far faces' pips show through */
            V d = unit(along(inward(s, ray), n, -.55f));
            float t = lo((copysignf(s->half.x, d.x) - q.x) / d.x, lo((copysignf(s->half.x, d.y) - q.y) / d.y, (copysignf(s->half.x, d.z) - q.z) / d.z));
            V far = along(q, d, t);
            float ghost = ramp(1.2f, .8f, nearest_pip(s, far, &number, &offset));
            float wall = fabsf(dot(unit(n), far)) > s->half.x * .97f ? .65f : .35f;
            albedo = mul(albedo, mix((V){1, 1, 1}, mix((V){wall, wall, wall}, by(s->pip, 1.4f), ghost), s->clear));
        }
        float r = nearest_pip(s, q, &number, &offset), paint = ramp(1.05f, .92f, r);
        if (number == 1 && s->ring > 0) albedo = mix(albedo, s->vein, ramp(.3f, .1f, fabsf(r - s->ring)));
        n = unit(along(n, (V){.6f, -.6f, .5f}, s->waves * (grain - .5f)));
        if (s->sink > 0 && r > 1)  /* plastic shrinks as it cools: the face dips around each pip */
            n = unit(along(n, offset, s->sink * sinf((r - 1) * 1.5f) / r));
        if (r < 1.15f + s->lip) {
            V ink = number == 1 || (number == 4 && s->accent_four > 0) ? s->accent : s->pip;
            n = unit(along(n, offset, -s->dimple * ramp(1.15f + s->lip, 1, r)));
            albedo = mix(albedo, by(ink, 1 - .5f * s->metal), paint);
            shine = mix(shine, by(ink, .45f), paint * s->metal);
            rough += .3f * paint * s->metal;
        }
    }
    V seen = shade(g, lit, p, outward(s, n), ray, by(albedo, 1 - s->glow), shine, rough, floor);
    if (s->glow <= 0) return seen;
    /* Light spreads inside milky plastic, so that the sides are nearly as bright as the top. */
    return add(seen, shade(g, lit, p, (V){0, 0, 1}, ray, by(albedo, s->glow), (V){0, 0, 0}, 1, floor));
}

static V shade_rim(const Stage *g, const Lit *lit, V p, V ray, V floor, float grain) {
    float e = .01f, here = rim_gap(g, p);
    V n = unit((V){rim_gap(g, add(p, (V){e, 0, 0})) - here, rim_gap(g, add(p, (V){0, e, 0})) - here, rim_gap(g, add(p, (V){0, 0, e})) - here});
    return shade(g, lit, p, n, ray, by(g->rim_colour, .7f + .5f * grain), (V){.02f, .02f, .02f}, .2f, floor);
}

static inline V ray_through(const Stage *g, float x, float y) { return unit(along(along(g->corner, g->right, x), g->down, y)); }

static Lit between(const Lit *a, const Lit *b) {
    Lit lit = {.open = (a->open + b->open) / 2};
    for (int k = 0; k < 3; k++) lit.light[k] = mix(a->light[k], b->light[k], .5f);
    return lit;
}

/* floor, table, grain and shutter (a shadow pattern on the first lamp) are pictures of the output's size.
 * boxes holds each solid's left, top, right and bottom in pixels. owner gets the solid seen at each pixel,
 * and falling the light that a matt, level surface would get in its place. */
void trace(const Stage *g, const Solid *solids, const float *boxes, int count, int width, int height,
           const V *floor, const V *table, const float *grain, const float *shutter, V *out, V *falling, int *owner) {
    static const float spots[4][2] = {{-.125f, -.375f}, {.375f, -.125f}, {.125f, .375f}, {-.375f, .125f}};
    int columns = width / 2 + 1, rows = height / 2 + 1;
    Lit *grid = malloc(sizeof(Lit) * columns * rows);  /* the ground's light is smooth: half size will do */
    for (int i = 0; i < columns * rows; i++) {
        V ray = ray_through(g, i % columns * 2, i / columns * 2);
        grid[i] = light_at(g, solids, count, GROUND, along(g->eye, ray, -g->eye.z / ray.z));
    }
    for (int y = 0; y < height; y++) for (int x = 0; x < width; x++) {
        int near[MOST], nears = 0, at = y * width + x, lit_for = GROUND;
        for (int i = 0; i < count && nears < MOST; i++)
            if (y >= boxes[4 * i + 1] && y <= boxes[4 * i + 3] && x >= boxes[4 * i] && x <= boxes[4 * i + 2]) near[nears++] = i;
        Lit ground = between(&grid[y / 2 * columns + x / 2], &grid[(y + 1) / 2 * columns + (x + 1) / 2]), lit = ground;
        ground.light[0] = by(ground.light[0], shutter[at]);
        int samples = 1;
        for (int k = 0; k < nears; k++) if (solids[near[k]].pipped > 0) samples = 4;
        V sum = {0, 0, 0};
        for (int n = 0; n < samples; n++) {
            V ray = ray_through(g, x + (samples > 1) * spots[n][0], y + (samples > 1) * spots[n][1]);
            float t = -g->eye.z / ray.z, other = hit_rim(g, ray, t);
            int hit = GROUND;
            if (other < t) { t = other; hit = RIM; }
            for (int k = 0; k < nears; k++)
                if ((other = hit_solid(&solids[near[k]], g->eye, ray)) < t) { t = other; hit = near[k]; }
            V p = along(g->eye, ray, t);
            if (hit != GROUND && hit != lit_for) {
                lit = light_at(g, solids, count, lit_for = hit, p);
                lit.light[0] = by(lit.light[0], shutter[at]);
                falling[at] = shade(g, &lit, p, (V){0, 0, 1}, ray, (V){1, 1, 1}, (V){0, 0, 0}, 1, floor[at]);
            }
            if (hit == GROUND) {
                V albedo = g->rim_height > 0 && beyond_floor(g, p) > g->rim_width / 2 ? table[at] : floor[at];
                float sheen = g->sheen * (.5f + grain[at]);
                sum = add(sum, shade(g, &ground, p, (V){0, 0, 1}, ray, albedo, (V){sheen, sheen, sheen}, .25f, albedo));
            } else if (hit == RIM) sum = add(sum, shade_rim(g, &lit, p, ray, floor[at], grain[at]));
            else sum = add(sum, shade_solid(g, &solids[hit], &lit, p, ray, floor[at], grain[at]));
            owner[at] = hit;
        }
        out[at] = by(sum, 1.f / samples);
    }
    free(grid);
}
