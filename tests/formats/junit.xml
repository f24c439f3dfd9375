running the tests
<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="one">
    <testcase classname="a.B" name="c &lt; d" time="1,234.5"><system-out><![CDATA[</testsuites> > <]]></system-out></testcase>
    <testcase name="same" time="0.25"/>
    <testcase name="bad" time="1"><failure message="no"/></testcase>
    <testcase name="off" status="notrun" time="0"/>
    <testcase name="untimed"/>
  </testsuite>
  <testsuite name="two"><testcase name="same" time="0.5"/></testsuite>
</testsuites>
3 passed <
