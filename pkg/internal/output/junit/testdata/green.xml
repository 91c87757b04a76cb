<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="whyred" tests="1" failures="0" errors="0" time="0.000">
  <testsuite name="whyred" tests="1" failures="0" errors="0" time="0.000" skipped="0">
    <properties>
      <property name="job" value="periodic-gears"></property>
      <property name="build_id" value="7002"></property>
      <property name="category" value="none"></property>
      <property name="retest" value="no"></property>
    </properties>
    <testcase name="no failure found" classname="whyred" time="0.000">
      <system-out>The job passed.
</system-out>
    </testcase>
  </testsuite>
</testsuites>
