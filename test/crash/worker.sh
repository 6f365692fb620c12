# A worker that acts on its assignment and its lane alone, so that it does the same however often it is cut off.
assignment=$(cat)
verdict=pass findings=
turn=$PITWALL_STEP.$PITWALL_ROLE
case $turn:$assignment in
  S1.coder:*'Tidy the price'*) price=tidy turn=$turn.tidy ;;
  S1.coder:*'no price in'*) price=messy turn=$turn.messy ;;
  S1.coder:*) price=wrong turn=$turn.wrong ;;
  S1.reviewer:*)
    if grep -q messy src/price.txt; then
      verdict=revise turn=$turn.revise
      findings='{"ids":["S1.J1"],"ref":"src/price.txt:1","problem":"It is messy.","fix":"Tidy the price."}'
    fi ;;
esac

echo "start $turn" >>"$SANDBOX/turns"
case $turn in
  S1.coder.*) echo "$price" >src/price.txt; rm -f src/old.txt; mkdir -p src/new; echo new >src/new/file.txt ;;
  S1.tester) mkdir -p test; echo checked >test/price.txt ;;
  B?.coder) echo beside >"$PITWALL_STEP.txt" ;;
  S2.coder) echo total >src/total.txt ;;
esac
sleep 0.05
proof() { printf '{"id":"%s","ref":"src/price.txt:1","note":"See here."}' "$PITWALL_STEP.$1"; }
echo "{\"verdict\":\"$verdict\",\"summary\":\"Done.\",\"evidence\":[$(proof D1),$(proof J1)],\"findings\":[$findings]}"
echo "end $turn" >>"$SANDBOX/turns"
