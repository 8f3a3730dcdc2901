/* Bars, sparklines and histograms. */
#include "base/numeric.h"
#include "base/text.h"
#include "ui/widgets/chart.h"

#include <stdio.h>

enum { EIGHTHS = 8 };

static double unit(double fraction) {
    return isfinite(fraction) ? CLAMP(fraction, 0, 1) : 0;
}

/* Returns the cells used. */
static int fill_from_left(Rect area, Style style, double fraction) {
    bool ascii = draw_is_ascii();
    double cells = unit(fraction) * area.width;
    int eighths = ascii ? (int)lround(cells) * EIGHTHS : (int)lround(cells * EIGHTHS);
    int whole = eighths / EIGHTHS, part = eighths % EIGHTHS;
    draw_fill((Rect){area.x, area.y, whole, MIN(1, area.height)}, style, glyph("█", "#"));
    if (part)
        draw_character(area, whole, 0, style, U'█' + EIGHTHS - part);
    return whole + (part > 0);
}

void chart_bar(Rect area, Style style, double fraction) {
    area = rect_row(area, 0);
    draw_fill(area, STYLE_DIM, isfinite(fraction) ? glyph("·", ".") : " ");
    fill_from_left(area, style, fraction);
}

void chart_signed_bar(Rect area, Style style, double fraction) {
    area = rect_row(area, 0);
    draw_fill(area, STYLE_PLAIN, " ");
    Rect left = rect_cut_left(&area, (area.width - 1) / 2);
    draw_fill(rect_cut_left(&area, 1), STYLE_DIM, glyph("│", "|"));
    fill_from_left(rect_cut_left(&area, left.width), style, fraction);
    int halves = (int)lround(unit(-fraction) * left.width * 2);
    int whole = draw_is_ascii() ? (int)lround(unit(-fraction) * left.width) : halves / 2;
    draw_fill(rect_cut_right(&left, whole), style, glyph("█", "#"));
    if (halves % 2 && !draw_is_ascii())
        draw_fill(rect_cut_right(&left, 1), style, "▐");
}

void chart_sparkline(Rect area, Style style, const float *values, int count, double low,
                     double high) {
    static const char ASCII_LEVELS[EIGHTHS] = {'_', '_', '.', '.', '-', '-', '^', '^'};
    draw_fill(rect_row(area, 0), STYLE_PLAIN, " ");
    int cells = MIN(count, area.width);
    for (int cell = 0; cell < cells; cell++) {
        double sum = 0, summed = 0;
        for (int64_t i = (int64_t)cell * count / cells; i < (cell + 1ll) * count / cells; i++) {
            sum += isfinite(values[i]) ? values[i] : 0;
            summed += isfinite(values[i]) != 0;
        }
        if (!summed)
            continue;
        int level = (int)(unit(high > low ? (sum / summed - low) / (high - low) : 0.5) * EIGHTHS);
        level = MIN(level, EIGHTHS - 1);
        draw_character(area, cell, 0, style,
                       draw_is_ascii() ? ASCII_LEVELS[level] : (int32_t)U'▁' + level);
    }
}

static double bin_sum(const double *counts, int bins, int merged, int bar) {
    double sum = 0;
    for (int bin = bar * merged; bin < MIN(bins, (bar + 1) * merged); bin++)
        sum += isfinite(counts[bin]) ? counts[bin] : 0;
    return sum;
}

/* Any count above zero shows. */
static void draw_upright(Rect bar, Style style, double fraction) {
    int eighths = (int)ceil(unit(fraction) * bar.height * EIGHTHS);
    draw_fill(rect_cut_bottom(&bar, eighths / EIGHTHS), style, glyph("█", "#"));
    int part = eighths % EIGHTHS;
    int32_t top = !draw_is_ascii() ? (int32_t)U'▁' + part - 1 : part < EIGHTHS / 2 ? '_' : '=';
    for (int column = 0; part && column < bar.width; column++)
        draw_character(bar, column, bar.height - 1, style, top);
}

void chart_histogram(Rect area, Style style, const double *counts, int bins, const char *low_label,
                     const char *high_label) {
    char label[32];
    int label_width = snprintf(label, sizeof label, "%.0f", bin_sum(counts, bins, bins, 0));
    Rect side = rect_cut_left(&area, label_width + 1), labels = rect_cut_bottom(&area, 1);
    if (area.width < 1 || bins < 1)
        return;
    int merged = (bins + area.width - 1) / area.width, bars = (bins + merged - 1) / merged;
    int step = area.width / bars;
    double highest = 0;
    for (int bar = 0; bar < bars; bar++)
        highest = fmax(highest, bin_sum(counts, bins, merged, bar));
    snprintf(label, sizeof label, "%.0f ", highest);
    draw_right(side, STYLE_DIM, label);
    for (int bar = 0; bar < bars && highest > 0; bar++)
        draw_upright((Rect){area.x + bar * step, area.y, step - (step > 2), area.height}, style,
                     bin_sum(counts, bins, merged, bar) / highest);
    labels.width =
        MIN(area.width, MAX(bars * step, text_width(low_label) + text_width(high_label) + 1));
    draw_span(&labels, STYLE_DIM, "%s ", low_label);
    draw_right(labels, STYLE_DIM, high_label);
}
