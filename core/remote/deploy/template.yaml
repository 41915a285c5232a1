AWSTemplateFormatVersion: "2010-09-09"
Description: Skerry's relay and web app. They see only ciphertext, and keep no access logs.

Parameters:
  TokenHash:
    Type: String
    NoEcho: true
    AllowedPattern: "[0-9a-f]{64}"
    Description: SHA-256 of the token that workstations need
  CodeKey:
    Type: String
    Description: Where the function's code is in the bucket
  Policy:
    Type: String
    Description: The web app's content security policy
  Concurrency:
    Type: Number
    Default: 100
    MinValue: 0
    Description: The most frames that are passed on at once. 0 leaves that to the account's own limit

Conditions:
  Capped:
    Fn::Not: [{ Fn::Equals: [{ Ref: Concurrency }, 0] }]

Resources:
  Bucket:
    Type: AWS::S3::Bucket
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 } }]
      PublicAccessBlockConfiguration: { BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true }

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: { Ref: Bucket }
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: cloudfront.amazonaws.com }
            Action: s3:GetObject
            Resource: { Fn::Sub: "${Bucket.Arn}/app/*" }
            Condition:
              StringEquals:
                AWS:SourceArn: { Fn::Sub: "arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Site}" }
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [{ Fn::GetAtt: [Bucket, Arn] }, { Fn::Sub: "${Bucket.Arn}/*" }]
            Condition:
              Bool: { aws:SecureTransport: "false" }

  Seats:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{ AttributeName: id, AttributeType: S }]
      KeySchema: [{ AttributeName: id, KeyType: HASH }]
      SSESpecification: { SSEEnabled: true }
      TimeToLiveSpecification: { AttributeName: expires, Enabled: true }

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 14

  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Principal: { Service: lambda.amazonaws.com }, Action: sts:AssumeRole }]
      Policies:
        - PolicyName: relay
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem]
                Resource: { Fn::GetAtt: [Seats, Arn] }
              - Effect: Allow
                Action: execute-api:ManageConnections
                Resource: { Fn::Sub: "arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Gateway}/link/*/@connections/*" }
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: { Fn::GetAtt: [Logs, Arn] }

  Relay:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: provided.al2023
      Architectures: [arm64]
      Handler: bootstrap
      Code: { S3Bucket: { Ref: Bucket }, S3Key: { Ref: CodeKey } }
      Role: { Fn::GetAtt: [Role, Arn] }
      MemorySize: 256
      Timeout: 10
      ReservedConcurrentExecutions: { Fn::If: [Capped, { Ref: Concurrency }, { Ref: AWS::NoValue }] }
      # At this level Lambda writes no line for each frame, which would be an access log.
      LoggingConfig: { LogGroup: { Ref: Logs }, LogFormat: JSON, SystemLogLevel: WARN, ApplicationLogLevel: INFO }
      Environment:
        Variables:
          TABLE: { Ref: Seats }
          GATEWAY: { Fn::Sub: "https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/link" }
          ORIGIN: { Fn::Sub: "https://${Site.DomainName}" }
          TOKEN_HASH: { Ref: TokenHash }

  Gateway:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: { Ref: AWS::StackName }
      ProtocolType: WEBSOCKET
      RouteSelectionExpression: $request.body.t

  Permission:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: { Ref: Relay }
      Principal: apigateway.amazonaws.com
      SourceArn: { Fn::Sub: "arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Gateway}/*" }

  Integration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: { Ref: Gateway }
      IntegrationType: AWS_PROXY
      IntegrationUri: { Fn::Sub: "arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${Relay.Arn}/invocations" }

  Connect:
    Type: AWS::ApiGatewayV2::Route
    Properties: { ApiId: { Ref: Gateway }, RouteKey: $connect, Target: { Fn::Sub: "integrations/${Integration}" } }

  Disconnect:
    Type: AWS::ApiGatewayV2::Route
    Properties: { ApiId: { Ref: Gateway }, RouteKey: $disconnect, Target: { Fn::Sub: "integrations/${Integration}" } }

  Frames:
    Type: AWS::ApiGatewayV2::Route
    Properties: { ApiId: { Ref: Gateway }, RouteKey: $default, Target: { Fn::Sub: "integrations/${Integration}" } }

  # Its name makes the gateway's path the one that any relay has.
  Stage:
    Type: AWS::ApiGatewayV2::Stage
    DependsOn: [Connect, Disconnect, Frames]
    Properties:
      ApiId: { Ref: Gateway }
      StageName: link
      AutoDeploy: true
      DefaultRouteSettings: { ThrottlingRateLimit: 500, ThrottlingBurstLimit: 1000, DataTraceEnabled: false, LoggingLevel: "OFF" }

  Access:
    Type: AWS::CloudFront::OriginAccessControl
    Properties:
      OriginAccessControlConfig:
        Name: { Fn::Sub: "${AWS::StackName}-${AWS::Region}" }
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  Headers:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Properties:
      ResponseHeadersPolicyConfig:
        Name: { Fn::Sub: "${AWS::StackName}-${AWS::Region}" }
        SecurityHeadersConfig:
          ContentSecurityPolicy: { ContentSecurityPolicy: { Ref: Policy }, Override: true }
          ContentTypeOptions: { Override: true }
          ReferrerPolicy: { ReferrerPolicy: no-referrer, Override: true }
          StrictTransportSecurity: { AccessControlMaxAgeSec: 31536000, Override: true }

  Site:
    Type: AWS::CloudFront::Distribution
    Properties:
      DistributionConfig:
        Enabled: true
        DefaultRootObject: index.html
        HttpVersion: http2
        Origins:
          - Id: app
            DomainName: { Fn::GetAtt: [Bucket, RegionalDomainName] }
            OriginPath: /app
            OriginAccessControlId: { Fn::GetAtt: [Access, Id] }
            S3OriginConfig: { OriginAccessIdentity: "" }
          - Id: link
            DomainName: { Fn::Sub: "${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}" }
            CustomOriginConfig: { OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2] }
        DefaultCacheBehavior:
          TargetOriginId: app
          ViewerProtocolPolicy: redirect-to-https
          Compress: true
          CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6 # CachingOptimized, which heeds the files' no-cache
          ResponseHeadersPolicyId: { Ref: Headers }
        CacheBehaviors:
          - PathPattern: /link
            TargetOriginId: link
            ViewerProtocolPolicy: https-only
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad # CachingDisabled
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac # AllViewerExceptHostHeader

  Errors:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Skerry's relay is failing
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: { Ref: Relay } }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 5
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching

  Throttles:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Skerry's relay is dropping frames at its concurrency cap
      Namespace: AWS/Lambda
      MetricName: Throttles
      Dimensions: [{ Name: FunctionName, Value: { Ref: Relay } }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 5
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching

Outputs:
  Bucket:
    Value: { Ref: Bucket }
  Address:
    Value: { Fn::Sub: "https://${Site.DomainName}" }
