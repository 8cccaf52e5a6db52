// Prints the tables of the parser.c on the include path as JSON; dump.go describes the fields.
// Standard input lists the code points to try the lexers on.
#include <stdio.h>

#include "tree_sitter/parser.h"

// One call of a lexer takes one step, and leaves the transition here.
static int step_target, step_skips, step_at_end;

#undef START_LEXER
#define START_LEXER()                           \
  bool result = false, skip = false, eof;       \
  int32_t lookahead = lexer->lookahead;         \
  if (false) {                                  \
  next_state:                                   \
    step_target = state, step_skips = skip;     \
    return result;                              \
  }

#include "parser.c"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define LIST(name, n, ...)                      \
  printf("\"%s\":[", name);                     \
  for (unsigned i = 0; i < (n); i++) {          \
    if (i) putchar(',');                        \
    __VA_ARGS__;                                \
  }                                             \
  printf("],\n");
#define NUMBERS(name, n, value) LIST(name, n, printf("%d", (int)(value)))

static int32_t points[1 << 16];
static unsigned point_count;

static void mark_end(TSLexer *lexer) {}
static bool at_end(const TSLexer *lexer) { return step_at_end; }

typedef bool (*LexFunction)(TSLexer *, TSStateId);
static int accepted, last_state;

static int step(LexFunction lex, int state, int32_t point, bool end) {
  TSLexer lexer = {.lookahead = point, .mark_end = mark_end, .eof = at_end};
  step_target = -1, step_skips = 0, step_at_end = end;
  accepted = lex(&lexer, state) ? lexer.result_symbol : -1;
  if (step_target > last_state) last_state = step_target;
  return step_target < 0 ? -1 : step_target * 2 + step_skips;
}

static void print_lex_state(LexFunction lex, int state) {
  putchar('{');
  NUMBERS("Steps", point_count, step(lex, state, points[i], false));
  printf("\"EndStep\":%d,", step(lex, state, 0, true));
  printf("\"Accept\":%d}", accepted);
}

static void print_text(const char *text) {
  putchar('"');
  for (const unsigned char *c = (const unsigned char *)text; c && *c; c++)
    printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
  putchar('"');
}

static void print_action(TSParseActionEntry e) {
  TSParseAction a = e.action;
  printf("{\"Count\":%d,\"Type\":%d,", e.entry.count, a.type);
  if (a.type == TSParseActionTypeReduce)
    printf("\"Symbol\":%d,\"Children\":%d,\"Precedence\":%d,\"Production\":%d}", a.reduce.symbol,
           a.reduce.child_count, a.reduce.dynamic_precedence, a.reduce.production_id);
  else
    printf("\"State\":%d,\"Extra\":%d,\"Repetition\":%d}", a.shift.state, a.shift.extra, a.shift.repetition);
}

static void print_parser(const TSLanguage *l) {
  NUMBERS("Large", LARGE_STATE_COUNT * SYMBOL_COUNT, l->parse_table[i]);
  NUMBERS("Small", COUNT(ts_small_parse_table), l->small_parse_table[i]);
  NUMBERS("SmallStarts", STATE_COUNT - LARGE_STATE_COUNT, l->small_parse_table_map[i]);
  LIST("Actions", COUNT(ts_parse_actions), print_action(l->parse_actions[i]));
  NUMBERS("Aliases", PRODUCTION_ID_COUNT * MAX_ALIAS_SEQUENCE_LENGTH, l->alias_sequences[i]);
  NUMBERS("FieldStarts", PRODUCTION_ID_COUNT, l->field_map_slices[i].index);
  NUMBERS("FieldCounts", PRODUCTION_ID_COUNT, l->field_map_slices[i].length);
  const TSFieldMapEntry *f = l->field_map_entries;
  LIST("Fields", COUNT(ts_field_map_entries),
       printf("{\"Field\":%d,\"Child\":%d,\"Inherited\":%d}", f[i].field_id, f[i].child_index, f[i].inherited));
}

static void print_symbols(const TSLanguage *l) {
  LIST("SymbolNames", SYMBOL_COUNT + ALIAS_COUNT, print_text(l->symbol_names[i]));
  LIST("FieldNames", FIELD_COUNT + 1, print_text(l->field_names[i]));
  NUMBERS("Visible", SYMBOL_COUNT + ALIAS_COUNT, l->symbol_metadata[i].visible);
  NUMBERS("Named", SYMBOL_COUNT + ALIAS_COUNT, l->symbol_metadata[i].named);
  NUMBERS("Public", SYMBOL_COUNT + ALIAS_COUNT, l->public_symbol_map[i]);
}

static void print_lexers(const TSLanguage *l) {
  NUMBERS("LexStates", STATE_COUNT, (int16_t)l->lex_modes[i].lex_state);
  NUMBERS("ExternalStates", STATE_COUNT, l->lex_modes[i].external_lex_state);
#if EXTERNAL_TOKEN_COUNT > 0
  NUMBERS("Externals", EXTERNAL_TOKEN_COUNT, l->external_scanner.symbol_map[i]);
  NUMBERS("ValidExternals", sizeof(ts_external_scanner_states), l->external_scanner.states[i]);
#endif
#if MAX_RESERVED_WORD_SET_SIZE > 0
  NUMBERS("ReservedSets", STATE_COUNT, l->lex_modes[i].reserved_word_set_id);
  NUMBERS("Reserved", sizeof(ts_reserved_words) / sizeof(TSSymbol), l->reserved_words[i]);
  printf("\"ReservedSetSize\":%d,", MAX_RESERVED_WORD_SET_SIZE);
#endif
  for (unsigned i = 0; i < STATE_COUNT; i++)
    if ((int16_t)l->lex_modes[i].lex_state > last_state) last_state = l->lex_modes[i].lex_state;
  LIST("Lexer", last_state + 1, print_lex_state(l->lex_fn, i));
  last_state = l->keyword_lex_fn ? 0 : -1;
  LIST("Keywords", last_state + 1, print_lex_state(l->keyword_lex_fn, i));
}

int main(void) {
  const TSLanguage *language = LANGUAGE_FUNCTION();
  while (point_count < COUNT(points) && scanf("%d", &points[point_count]) == 1) point_count++;
  putchar('{');
  print_parser(language);
  print_symbols(language);
  print_lexers(language);
  printf("\"SymbolCount\":%d,\"TokenCount\":%d,\"MaxChildren\":%d,\"Word\":%d}\n", SYMBOL_COUNT, TOKEN_COUNT,
         MAX_ALIAS_SEQUENCE_LENGTH, language->keyword_capture_token);
}
