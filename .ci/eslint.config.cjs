// Names that are not defined are left to the type checker, which knows Node's.
module.exports = [require('@eslint/js').configs.recommended, { rules: { 'no-undef': 'off' } }]
