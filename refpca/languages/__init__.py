"""Submissions in Octave and R.

Each function gets two Python twins. Its *sketch* has the same names, calls and flow, and is only
read. Its *stand-in* passes each call to the interpreter, and is only run. So the reader, the laws
and the scores need not know the language.
"""
