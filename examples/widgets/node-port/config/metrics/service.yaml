apiVersion: v1
kind: Service
metadata:
  name: widgets-metrics
  namespace: widgets
spec:
  type: NodePort
  selector:
    app: widgets
  ports:
    - port: 8443
