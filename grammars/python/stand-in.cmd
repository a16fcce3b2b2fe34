@echo off
rem See stand-in. Only the question for the version starts with -I.
setlocal EnableDelayedExpansion
if "%~1"=="-I" (echo !SIGHTLINE_PYTHON_VERSION!) else (echo !SIGHTLINE_PYTHON_PATHS!)
