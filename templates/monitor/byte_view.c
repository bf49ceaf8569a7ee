/* With this many variables, tables name a field by its place among the event's bytes. */
typedef char ${name}_field_is_one_byte[(sizeof(${name}_event) == ${fields}u) ? 1 : -1];

