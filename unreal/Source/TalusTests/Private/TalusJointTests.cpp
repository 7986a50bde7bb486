#include "TalusJointComponent.h"
#include "TalusTestWorld.h"

TALUS_TEST(FTalusJointAxesTest, "Talus.Joint.AxesAreTheComponents")
bool FTalusJointAxesTest::RunTest(const FString& Parameters)
{
	for (int32 Index = 0; Index < 6; ++Index)
	{
		FTalusTestWorld Game;
		Game.SetGravityZ(0.0f);
		UTalusBodyComponent* Crate = Game.AddCrate(FVector(0, 0, 300));
		auto* Joint = Game.Add<UTalusJointComponent>(Crate->GetTarget());
		const ETalusJointAxis Axis = static_cast<ETalusJointAxis>(Index);
		FTalusJointAxisSettings Motor;
		Motor.Motion = ETalusJointMotion::Limited;
		Motor.UpperLimit = 60.0f;
		Motor.TargetVelocity = 30.0f;
		Motor.Damping = 1000.0f;
		Joint->Axes.Add(Axis, Motor);
		Game.Run(1.0);
		const FVector Velocity =
			Index < 3 ? Crate->GetLinearVelocity() : Crate->GetAngularVelocityInRadians() * (180.0 / UE_PI);
		TestEqual(TEXT("the motor's velocity"), Velocity,
			Talus::DirectionOf(static_cast<ETalusAxis>(Index % 3 * 2)) * 30.0, 0.5f);
		Game.Run(2.0);
		TestEqual(TEXT("the limit"), Joint->GetPosition(Axis), 60.0f, 1.0f);
	}
	return true;
}

TALUS_TEST(FTalusJointLoadTest, "Talus.Joint.HoldsAndBreaks")
bool FTalusJointLoadTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UTalusBodyComponent* Crate = Game.AddCrate(FVector::ZeroVector);
	auto* Joint = Game.Add<UTalusJointComponent>(Crate->GetTarget());
	// The other end begins play later.
	UTalusBodyComponent* Hook = Game.AddCrate(FVector(0, 0, 300));
	Hook->bSimulatePhysics = false;
	Joint->JointType = ETalusJointType::Spring;
	Joint->OtherActor = Hook->GetOwner();
	Joint->OtherOffset = FVector(0, 0, 300);
	FTalusJointAxisSettings Spring;
	Spring.bAccelerationMode = false;
	Spring.TargetPosition = 300.0f;
	Spring.Stiffness = 49000.0f;
	Spring.Damping = 14000.0f;
	Joint->SetAxis(ETalusJointAxis::Distance, Spring);
	UTalusTestListener* Breaks = Game.Listen();
	Joint->OnBroken.AddDynamic(Breaks, &UTalusTestListener::Broken);
	Game.Run(3.0);
	TestEqual(TEXT("it stretches by m g / k"), Crate->GetComponentLocation(), FVector(0, 0, -20), 1.0f);
	FVector Force;
	FVector Torque;
	Joint->GetLoad(Force, Torque);
	TestEqual(TEXT("it carries the weight"), Force, FVector(0, 0, 980000), 20000.0f);
	Hook->GetTarget()->SetWorldTransform(FTransform(FVector(0, 0, 400)));
	Game.Run(3.0);
	TestEqual(TEXT("it follows the other end"), Crate->GetComponentLocation(), FVector(0, 0, 80), 1.0f);

	Joint->BreakForce = 1100000.0f;
	Joint->ApplySettings();
	Game.Run(0.5);
	TestFalse(TEXT("it holds"), Joint->IsBroken());
	Joint->BreakForce = 900000.0f;
	Joint->ApplySettings();
	Game.Run(0.3);
	TestTrue(TEXT("it breaks"), Joint->IsBroken() && Breaks->Count == 1 && Crate->GetComponentLocation().Z < 60.0);
	Joint->BreakForce = 0.0f;
	Joint->Repair();
	Game.Run(3.0);
	TestEqual(TEXT("repaired"), Crate->GetComponentLocation(), FVector(0, 0, 80), 1.0f);

	AddExpectedError(TEXT("is missing"), EAutomationExpectedErrorFlags::Contains, 1);
	UStaticMeshComponent* Door = Game.AddCube(FVector(1000, 0, 0));
	auto* Falling = Game.Add<UTalusBodyComponent>(Door);
	auto* Hinge = Game.Add<UTalusJointComponent>(Door);
	Game.AddTo<USceneComponent>(Door->GetOwner(), nullptr, FTransform::Identity, TEXT("Post"));
	Hinge->OtherComponentName = TEXT("Pots");
	Game.BeginPlay();
	Hinge->OtherComponentName = TEXT("Post");
	Hinge->ApplySettings();
	Game.Run(0.5);
	TestEqual(TEXT("a mended name is tried again"), Falling->GetComponentLocation(), FVector(1000, 0, 0), 1.0f);
	return true;
}
