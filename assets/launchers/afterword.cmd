@echo off
rem The `afterword` command of an installed app: the app's own binary, run as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Afterword.exe" "%~dp0..\app.asar\out\main\cli.cjs" %*
