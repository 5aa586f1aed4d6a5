// The functions that a query may call, by what they do with their arguments. None reads a clock,
// a file, a setting or a random number, so a query gives the same answer each time.

const ROLES = {
  arithmetic: '+ - * / //',
  /** Combines the rows of its first argument into a figure of the same unit. */
  combine:
    'sum fsum avg mean median quantile quantile_cont quantile_disc stddev stddev_samp stddev_pop mad geomean',
  /** Gives one value of its first argument. */
  pick: 'min max first last any_value mode arg_max arg_min argmax argmin max_by min_by first_value last_value nth_value',
  /** Gives its first argument, or nearly. */
  keep: 'abs round round_even floor ceil ceiling trunc nullif',
  shift: 'lag lead',
  choose: 'coalesce ifnull greatest least',
  if: 'if',
  count:
    'count count_star count_if countif row_number rank dense_rank rank_dense ntile percent_rank cume_dist',
  /** Makes a figure of another unit from all of its arguments. */
  compute:
    '% ** ^ mod pow power sqrt cbrt exp ln log log2 log10 sign product variance var_samp var_pop corr covar_pop covar_samp regr_slope regr_intercept regr_r2 skewness kurtosis length len strpos instr position to_years to_quarters to_months to_weeks to_days to_hours to_minutes to_seconds date_add epoch',
  /** As `compute`, after the name of a part of a date. */
  between: 'date_diff datediff date_sub',
  /** Gives a part or another form of its first argument, as a name. */
  part: 'lower upper lcase ucase trim ltrim rtrim strip_accents substr substring left right split_part regexp_extract year quarter month week weekofyear day dayofmonth dayofweek isodow dayofyear hour minute monthname dayname last_day date strptime try_strptime',
  /** As `part`, of its second argument. */
  datePart: 'date_part datepart date_trunc datetrunc',
  replace: 'replace regexp_replace',
  format: 'strftime',
  /** Joins its arguments into a text. */
  write:
    '|| concat concat_ws string_agg group_concat listagg format printf list array_agg list_value',
  /** As `write`, where a number is a length or a part of a date. */
  build: 'lpad rpad repeat make_date',
  test: '~~ !~~ ~~* !~~* like_escape ilike_escape not_like_escape not_ilike_escape contains starts_with ends_with prefix suffix regexp_matches regexp_full_match bool_and bool_or isnan isfinite',
}

export type Role = keyof typeof ROLES

const BY_NAME = new Map(
  Object.entries(ROLES).flatMap(([role, names]) =>
    names.split(' ').map((name) => [name, role as Role] as const),
  ),
)

export function roleOf(name = ''): Role | undefined {
  return BY_NAME.get(name.toLowerCase())
}
