/* The automaton as an arc diagram, which needs no layout program: states stand in a row, and edges
 * arch above it going right and below it going left. No two labels share a place. */
#include "base/html.h"
#include "train/report/report.h"

#include <string.h>

enum {
    MOST_DRAWN_STATES = 10,
    MOST_DRAWN_EDGES = 48,
    LONGEST_LABEL = 22, /* bytes; the table has every guard in full */
    SPACING = 170,
    RADIUS = 18,
    LOOP_HEIGHT = 52,
    RISE = 24, /* of an arc, for each state that it passes */
};

static int x_of(uint32_t state) {
    return SPACING / 2 + (int)state * SPACING;
}

/* How far the edge's middle is from the row: negative above it. */
static int apex_of(const ltlfc_edge *edge) {
    int span = abs((int)edge->to - (int)edge->from);
    int height = span == 0 ? LOOP_HEIGHT : span == 1 ? RADIUS : LOOP_HEIGHT + RISE * span - RADIUS;
    return edge->to < edge->from ? height : -height;
}

static void add_label(Text *page, int x, int y, const char *guard) {
    size_t length = strlen(guard) > LONGEST_LABEL ? LONGEST_LABEL - 1 : strlen(guard);
    while ((guard[length] & 0xc0) == 0x80)
        length--;
    Text shown = {0};
    text_format(&shown, "%.*s%s", (int)length, guard, guard[length] ? "\u2026" : "");
    text_format(page, "<text class=\"label\" x=\"%d\" y=\"%d\" text-anchor=\"middle\">", x, y);
    html_add_text(page, text_string(&shown));
    text_add(page, "<title>");
    html_add_text(page, guard);
    text_add(page, "</title></text>\n");
    text_free(&shown);
}

static void add_arc(Text *page, const ltlfc_edge *edge) {
    int from = x_of(edge->from), to = x_of(edge->to), apex = apex_of(edge);
    int along = to < from ? -1 : 1, side = apex < 0 ? -1 : 1;
    if (from == to)
        text_format(page, "<path d=\"M%d -17C%d -64 %d -64 %d -17\"/>\n", from - 6, from - 26,
                    from + 26, from + 6);
    else
        text_format(page, "<path d=\"M%d %dQ%d %d %d %d\"/>\n", from + 16 * along, 9 * side,
                    (from + to) / 2, 2 * apex - 9 * side, to - 16 * along, 9 * side);
}

static void add_states(Text *page, const ltlfc_automaton *automaton) {
    for (uint32_t state = 0; state < automaton->state_count; state++) {
        bool accepting = automaton->accepting[state];
        for (int ring = 0; ring <= accepting; ring++)
            text_format(page, "<circle cx=\"%d\" r=\"%d\" fill=\"%s\" stroke=\"var(--ink)\"/>",
                        x_of(state), RADIUS - 4 * ring, accepting ? "#e3f5ea" : "#fff");
        text_format(page, "<text x=\"%d\" y=\"4\" text-anchor=\"middle\">%u</text>\n", x_of(state),
                    state);
    }
}

static void add_drawing(Text *page, const ltlfc_automaton *automaton) {
    int top = -RADIUS, bottom = RADIUS, width = SPACING * (int)automaton->state_count;
    for (uint32_t i = 0; i < automaton->edge_count; i++) {
        int apex = apex_of(&automaton->edges[i]);
        top = apex < top ? apex : top;
        bottom = apex > bottom ? apex : bottom;
    }
    text_format(page,
                "<svg role=\"img\" width=\"%d\" viewBox=\"0 %d %d %d\">\n"
                "<marker id=\"tip\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"8\" "
                "markerHeight=\"8\" orient=\"auto\"><path d=\"M0 0L8 4L0 8z\" "
                "fill=\"var(--muted)\"/></marker>\n"
                "<g fill=\"none\" stroke=\"var(--muted)\" marker-end=\"url(#tip)\">\n"
                "<path d=\"M%d 0h28\"/>\n",
                width, top - 22, width, bottom - top + 44, x_of(0) - RADIUS - 28);
    for (uint32_t i = 0; i < automaton->edge_count; i++)
        add_arc(page, &automaton->edges[i]);
    text_add(page, "</g>\n");
    add_states(page, automaton);
    for (uint32_t i = 0; i < automaton->edge_count; i++) {
        const ltlfc_edge *edge = &automaton->edges[i];
        int apex = apex_of(edge);
        add_label(page, (x_of(edge->from) + x_of(edge->to)) / 2, apex + (apex < 0 ? -5 : 14),
                  edge->guard);
    }
    text_add(page, "</svg>\n");
}

static void add_edge_table(Text *page, const ltlfc_automaton *automaton) {
    text_format(page,
                "<details><summary>All %u edges</summary>\n"
                "<table><tr><th>From</th><th>To</th><th>When</th></tr>\n",
                automaton->edge_count);
    for (uint32_t i = 0; i < automaton->edge_count; i++) {
        const ltlfc_edge *edge = &automaton->edges[i];
        text_format(page, "<tr><td>%u</td><td>%u%s</td><td><code>", edge->from, edge->to,
                    automaton->accepting[edge->to] ? " (accepts)" : "");
        html_add_text(page, edge->guard);
        text_add(page, "</code></td></tr>\n");
    }
    text_add(page, "</table></details>\n");
}

void report_add_automaton(Text *page, const ltlfc_automaton *automaton) {
    bool drawn = automaton->edge_count > 0 && automaton->edge_count <= MOST_DRAWN_EDGES &&
                 automaton->state_count <= MOST_DRAWN_STATES;
    text_format(page, "<p class=\"muted\">%u states%s</p>\n", automaton->state_count,
                drawn ? "; a double circle accepts."
                      : ": too large to draw here. <code>ltlfc show</code> prints it.");
    if (drawn)
        add_drawing(page, automaton);
    if (automaton->edge_count > 0)
        add_edge_table(page, automaton);
}
