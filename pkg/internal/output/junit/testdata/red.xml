<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="whyred" tests="1" failures="1" errors="0" time="0.000">
  <testsuite name="whyred" tests="1" failures="1" errors="0" time="0.000" skipped="0">
    <properties>
      <property name="job" value="pull-gears-e2e"></property>
      <property name="build_id" value="7001"></property>
      <property name="url" value="https://prow.example.com/view/gs/ci/pr-logs/pull/acme_gears/58/pull-gears-e2e/7001"></property>
      <property name="failed_step" value="ipi-install-install"></property>
      <property name="category" value="degraded-operators"></property>
      <property name="signature" value="5f0c2a9e"></property>
      <property name="retest" value="later"></property>
      <property name="history" value="elsewhere"></property>
    </properties>
    <testcase name="degraded-operators: operator/ingress" classname="whyred" time="0.000">
      <failure message="Operator `ingress` ended degraded: `0/2 of replicas are available`, and 2 operators depend on it." type="degraded-operators">Subject: operator/ingress, 12 times, 13:41 to 14:19 UTC
artifacts/e2e/ipi-install-install/build-log.txt:212: level=error msg=Cluster operator ingress Degraded is True with IngressDegraded: The "default" ingress controller reports Degraded=True: DegradedConditions: One or more other status conditions indicate a degraded state: DeploymentAvailable=False (DeploymentUnavailable: Deployment does not have minimum availability), DeploymentReplicasAllAvailable=False (0/2 of replicas are available)
  https://files.example.com/7001/build-log.txt
artifacts/e2e/gather-must-gather/artifacts/must-gather.tar!clusteroperators/ingress.yaml:31: reason: IngressDegraded
It led to 140 failed tests
Led to: Operator `authentication` cannot reach its route.
Led to: The installer gave up after `40m0s`.
Led to: Test `TestRoutes` failed.
History: Also failing elsewhere. The same failure in 6 of 18 comparable runs, on 5 other PRs. The newest 3 all failed. 20 other runs: 7 failed, 18 got as far, 6 failed the same way.
Next: Read the log of the router pods in `openshift-ingress`.
Retest: Can help later, once other runs pass. Comment `/test e2e`.
Owner: Network Edge
Known issue: https://issues.example.com/show?product=ci&amp;bug_id=7
Known issue of test/TestRoutes: https://issues.example.com/CI-8
Not read: artifacts/e2e/gather-extra/artifacts/pods.json: cut short
</failure>
    </testcase>
  </testsuite>
</testsuites>
