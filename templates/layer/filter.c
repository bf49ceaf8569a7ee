
static Filter view_of(${name}_filter *filter) {
    const Filter view = {&compiled_automaton, filter->stay, filter->forget, filter->letter_count,
                         filter->weights, filter->slots, filter->letter};
    return view;
}

void ${name}_filter_init(${name}_filter *filter) {
    ${name}_filter_init_with(filter, 0.0f, 0.0f);
}

bool ${name}_filter_init_with(${name}_filter *filter, float stay, float forget) {
    const bool can_stay = ${NAME}_FILTER_STAYS != 0 && ${possible};
    const bool valid =
        (stay == 0.0f || (can_stay && stay > 0.0f && stay < 1.0f)) && forget >= 0.0f && forget <= 1.0f;
    filter->stay = valid ? stay : 0.0f;
    filter->forget = valid ? forget : 0.0f;
    filter->letter_count = filter->stay > 0.0f ? ${letters} : 1;
    const Filter view = view_of(filter);
    filter_begin(&view);
    return valid;
}

float ${name}_filter_step(${name}_filter *filter, const float *probs) {
    const Filter view = view_of(filter);
    return filter_advance(&view, probs);
}

float ${name}_filter_violation(const ${name}_filter *filter) {
    return (float)violated_weight(&compiled_automaton, filter->weights, filter->letter_count, true);
}
