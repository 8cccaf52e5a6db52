package scanners_test

import "testing"

func TestPowerShell(t *testing.T) {
	checkSnippets(t, "powershell", []snippet{
		{"pipeline", "«Get-A -B c»\n«Get-D\n  | Set-E»; «Get-F»"},
	})
}
