#include "GameFramework/WorldSettings.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "TalusColliderComponents.h"
#include "TalusGravitySourceComponent.h"
#include "TalusTestWorld.h"

TALUS_TEST(FTalusFallTest, "Talus.Body.FallsAndRestsOnTheLevel")
bool FTalusFallTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.AddFloor();
	UStaticMeshComponent* Mesh = Game.AddWall(FVector(100, 200, 1000), FVector(1, 2, 0.5));
	Mesh->BodyInstance.bSimulatePhysics = true;
	auto* Crate = Game.Add<UTalusBodyComponent>(Mesh);
	Game.Run(1.0, 1.0f / 144.0f);
	// What is drawn is up to a step behind.
	TestEqual(TEXT("place after a second"), Mesh->GetComponentLocation(), FVector(100, 200, 1000 - 490), 35.0f);
	TestEqual(TEXT("velocity"), Crate->GetLinearVelocity(), FVector(0, 0, -980), 17.0f);
	Game.Run(4.0);
	TestEqual(TEXT("height at rest"), Mesh->GetComponentLocation().Z, 25.0, 1.0);
	TestEqual(TEXT("scale"), Mesh->GetComponentScale(), FVector(1, 2, 0.5), 0.001f);
	TestEqual(TEXT("mass of a cubic metre of water"), Crate->GetMass(), 1000.0f, 0.1f);
	TestTrue(TEXT("asleep"), Crate->IsAsleep());
	TestTrue(TEXT("Unreal has let go of it"), !Mesh->BodyInstance.bSimulatePhysics);
	TestEqual(TEXT("bodies"), Game.NumBodies(), 2);
	return true;
}

TALUS_TEST(FTalusUnitsTest, "Talus.Body.PushesAreInUnrealUnits")
bool FTalusUnitsTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.SetGravityZ(0.0f);
	UTalusBodyComponent* Crate = Game.AddCrate(FVector::ZeroVector);
	Crate->bOverrideMass = true;
	Crate->MassInKg = 6.0f;
	Crate->AngularDamping = 0.0f;
	Game.Run(0.1);
	Crate->AddImpulse(FVector(600, 1200, 1800));
	Crate->AddImpulse(FVector(1, 0, 0), true);
	TestEqual(TEXT("velocity"), Crate->GetLinearVelocity(), FVector(101, 200, 300), 0.01f);
	Crate->SetLinearVelocity(FVector::ZeroVector);

	// A cube's inertia is m s^2 / 6, which is 10,000 kg cm^2.
	Crate->AddAngularImpulseInRadians(FVector(0, 0, 5000 * UE_PI));
	Game.Run(1.0);
	const FQuat Turn = Crate->GetTarget()->GetComponentTransform().GetRotation();
	TestEqual(
		TEXT("a quarter turn about Z takes X to Y"), Turn.RotateVector(FVector(1, 0, 0)), FVector(0, 1, 0), 0.06f);
	Crate->SetAngularVelocityInRadians(FVector::ZeroVector);
	Crate->AddImpulseAtLocation(FVector(0, 600, 0), FVector(50, 0, 0));
	TestEqual(TEXT("spin"), Crate->GetAngularVelocityInRadians(), FVector(0, 0, 3), 0.01f);

	for (const float FrameTime : {1.0f / 20.0f, 1.0f / 200.0f})
	{
		Game.Run(FrameTime, FrameTime);
		Crate->SetLinearVelocity(FVector::ZeroVector);
		Crate->SetAngularVelocityInRadians(FVector::ZeroVector);
		for (int32 Frame = 0; static_cast<float>(Frame) + 0.5f < 1.0f / FrameTime; ++Frame)
		{
			Crate->AddForce(FVector(600, 0, 0));
			Crate->AddTorqueInRadians(FVector(0, 20000, 0));
			Game.Run(FrameTime, FrameTime);
		}
		TestEqual(TEXT("a second of force"), Crate->GetLinearVelocity(), FVector(100, 0, 0), 0.1f);
		TestEqual(TEXT("a second of torque"), Crate->GetAngularVelocityInRadians(), FVector(0, 2, 0), 0.01f);
	}
	Crate->PutToSleep();
	Game.Talus().AddRadialImpulse(Crate->GetComponentLocation() - FVector(0, 100, 0), 200.0f, 1200.0f);
	TestEqual(TEXT("half way out of a blast"), Crate->GetLinearVelocity(), FVector(0, 100, 0), 3.0f);
	return true;
}

TALUS_TEST(FTalusSettingsTest, "Talus.Body.PropertiesReachTheLibrary")
bool FTalusSettingsTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UTalusBodyComponent* Crate = Game.AddCrate(FVector::ZeroVector);
	Crate->bStartAwake = false;
	Game.Run(0.2);
	TestEqual(TEXT("it stays put"), Crate->GetComponentLocation(), FVector::ZeroVector, 0.001f);

	Crate->MaterialOverride = NewObject<UPhysicalMaterial>(Game.World);
	Crate->MaterialOverride->Density = 2.5f;
	Crate->LinearDamping = 0.1f;
	Crate->AngularDamping = 0.2f;
	Crate->MaxAngularVelocity = 180.0f;
	Crate->SleepThreshold = 0.3f;
	Crate->WakeCounter = 0.6f;
	Crate->StableThreshold = 0.7f;
	Crate->PositionSolverIterations = 9;
	Crate->VelocitySolverIterations = 3;
	Crate->DominanceGroup = 5;
	Crate->MaskFilter = 6;
	Crate->CenterOfMassOffset = FVector(10, 20, 30);
	Crate->InertiaTensorScale = FVector(1, 1, 2);
	Crate->bUseCCD = Crate->bSimulateWithoutCollision = true;
	Crate->bCanCharacterStepUpOn = false;
	Crate->ApplySettings();
	const talus::BodyDef Def = *Crate->GetBody().get_def();
	const talus::BodyState State = *Crate->GetBody().get_state();
	TestEqual(TEXT("damping"), FVector(Def.linear_damping, Def.angular_damping, Def.max_angular_speed),
		FVector(0.1, 0.2, UE_PI), 0.0001f);
	TestEqual(TEXT("sleep"), FVector(Def.sleep_threshold, Def.wake_counter, Def.stable_threshold),
		FVector(0.3, 0.6, 0.7), 0.0001f);
	TestTrue(TEXT("counts"),
		Def.position_iterations == 9 && Def.velocity_iterations == 3 && Def.dominance == 5 && Def.mask_filter == 6);
	TestTrue(TEXT("switches"), Def.ccd && Def.always_create_physics_state && !State.can_step_up);
	TestEqual(TEXT("centre of mass"), Talus::from_position<FVector>(State.center_of_mass), FVector(10, 20, 30), 0.01f);
	TestEqual(TEXT("mass, with no collider left over"), State.mass, 2500.0f, 0.1f);
	TestEqual(TEXT("inertia about up"), Def.inertia_scale.y, 2.0f, 0.0f);

	bool* Locks[] = {&Crate->bLockXTranslation, &Crate->bLockYTranslation, &Crate->bLockZTranslation,
		&Crate->bLockXRotation, &Crate->bLockYRotation, &Crate->bLockZRotation};
	for (int32 Lock = 0; Lock < 6; ++Lock)
	{
		*Locks[Lock] = true;
		Crate->ApplySettings();
		Crate->SetLinearVelocity(FVector(100.0));
		Crate->SetAngularVelocityInRadians(FVector(0.5));
		Game.Run(2.0 / 60.0);
		FVector Velocity = Lock < 3 ? Crate->GetLinearVelocity() : Crate->GetAngularVelocityInRadians();
		TestTrue(TEXT("only its own axis is locked"),
			FMath::Abs(Velocity[Lock % 3]) < 0.01 && Velocity[(Lock + 1) % 3] > 0.2);
		*Locks[Lock] = false;
	}

	AddExpectedError(TEXT("linear_damping"), EAutomationExpectedErrorFlags::Contains, 1);
	Crate->LinearDamping = -1.0f;
	Crate->ApplySettings();
	TestEqual(TEXT("a bad value changes nothing"), Crate->GetBody().get_def()->linear_damping, 0.1f, 0.0f);
	return true;
}

TALUS_TEST(FTalusMoveTest, "Talus.Body.FollowsTheGame")
bool FTalusMoveTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.AddFloor();
	UTalusBodyComponent* Crate = Game.AddCrate(FVector(200, 0, 50));
	UTalusBodyComponent* Ram = Game.AddCrate(FVector(0, 0, 51));
	Ram->bSimulatePhysics = false;
	Game.Run(0.1);
	for (int32 Frame = 1; Frame <= 100; ++Frame)
	{
		Ram->GetTarget()->SetWorldTransform(FTransform(FVector(3 * Frame, 0, 51)));
		Game.Run(1.0 / 60.0);
	}
	TestEqual(TEXT("pushed"), Crate->GetComponentLocation(), FVector(400, 0, 50), 15.0f);
	Game.Run(1.0);

	const FVector Before = Crate->GetComponentLocation();
	Ram->GetTarget()->SetWorldTransform(
		FTransform(FVector(2000, 0, 80)), false, nullptr, ETeleportType::TeleportPhysics);
	Game.Run(0.5);
	TestEqual(TEXT("a teleport pushes nothing"), Crate->GetComponentLocation(), Before, 1.0f);
	Ram->SetSimulatePhysics(true);
	Crate->GetTarget()->SetWorldTransform(FTransform(FQuat::Identity, FVector(0, 900, 120), FVector(2.0)));
	Game.Run(3.0);
	TestEqual(TEXT("let go"), Ram->GetComponentLocation(), FVector(2000, 0, 50), 5.0f);
	TestEqual(TEXT("moved and scaled"), Crate->GetComponentLocation(), FVector(0, 900, 100), 5.0f);

	Game.World->GetWorldSettings()->KillZ = -1000.0f;
	Ram->GetTarget()->SetWorldTransform(FTransform(FVector(9000, 0, 0)));
	const TWeakObjectPtr<AActor> Falling = Ram->GetOwner();
	Game.Run(2.0);
	TestFalse(TEXT("it is destroyed below the world"), Falling.IsValid());
	TestEqual(TEXT("bodies"), Game.NumBodies(), 2);
	return true;
}

TALUS_TEST(FTalusWeldTest, "Talus.Body.ChildrenWeldOrFall")
bool FTalusWeldTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UStaticMeshComponent* Root = Game.AddCube(FVector::ZeroVector);
	UStaticMeshComponent* Arm = Game.AddCube(FVector(100, 0, 0), FVector::OneVector, Root);
	// The child begins play first.
	auto* Welded = Game.Add<UTalusBodyComponent>(Arm);
	auto* Loose = Game.Add<UTalusBodyComponent>(Game.AddCube(FVector(0, 500, 0), FVector::OneVector, Root));
	auto* Main = Game.Add<UTalusBodyComponent>(Root);
	Game.AddCube(FVector(-100, 0, 0), FVector::OneVector, Root);
	auto* Spare = Game.Add<UTalusBodyComponent>(Game.AddCube(FVector(0, -500, 0), FVector::OneVector, Root));
	Welded->bAutoWeld = Spare->bAutoWeld = true;
	Main->bEnableGravity = false;
	Game.BeginPlay();
	TestEqual(TEXT("masses add"), Main->GetMass(), 4000.0f, 0.1f);
	Main->SetLinearVelocity(FVector(100, 0, 0));
	Game.Run(1.0);
	TestEqual(TEXT("the weld moves as one"), Arm->GetComponentLocation(), FVector(200, 0, 0), 4.0f);
	TestEqual(TEXT("the loose child falls"), Loose->GetComponentLocation(), FVector(0, 500, -490), 35.0f);

	Root->SetWorldTransform(FTransform(FVector(0, 0, 1000)));
	TestEqual(TEXT("a teleport carries the weld"), Talus::FromPose(Welded->GetBody().get_state()->pose).GetLocation(),
		FVector(100, 0, 1000), 0.1f);
	Spare->GetTarget()->DetachFromComponent(FDetachmentTransformRules::KeepWorldTransform);
	Spare->ApplySettings();
	TestEqual(TEXT("what is detached leaves the weld"), Main->GetMass(), 3000.0f, 0.1f);
	Main->DestroyComponent();
	Game.Run(1.0);
	TestEqual(TEXT("it falls once its weld has gone"), Arm->GetComponentLocation(), FVector(200, 0, 510), 35.0f);
	return true;
}

TALUS_TEST(FTalusColliderTest, "Talus.Body.CollidersHaveSettingsOfTheirOwn")
bool FTalusColliderTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	auto* Body = Game.Add<UTalusBodyComponent>(
		nullptr, FTransform(FRotator(0, 90, 0).Quaternion(), FVector(0, 0, 1000), FVector(2.0)));
	Body->bSimulatePhysics = false;
	auto* Box = Game.Add<UTalusBoxColliderComponent>(Body, FTransform(FVector(500, 0, 0)));
	Box->SetBoxExtent(FVector(10, 20, 30));
	Box->Collider.Material = NewObject<UPhysicalMaterial>(Game.World);
	auto* Capsule = Game.Add<UTalusCapsuleColliderComponent>(Body);
	Capsule->SetCapsuleSize(10.0f, 40.0f);
	Capsule->Collider.Collision.Mode = ETalusCollisionMode::Custom;
	Capsule->Collider.Collision.Responses.SetResponse(ECC_Camera, ECR_Ignore);
	auto* Sphere = Game.Add<UTalusSphereColliderComponent>(Body);
	Sphere->SetSphereRadius(100.0f);
	Sphere->Collider.Role = ETalusColliderRole::Complex;
	Game.BeginPlay();

	const FTalusQueries Queries = Game.Talus().GetQueries();
	FHitResult Hit;
	Queries.LineTraceSingleByChannel(Hit, FVector(500, 1000, 1000), FVector(0, 1000, 1000), ECC_Visibility);
	TestEqual(TEXT("the box, turned and scaled"), Hit.ImpactPoint, FVector(40, 1000, 1000), 0.01f);
	TestTrue(TEXT("its component and material"),
		Hit.GetComponent() == Box && Hit.PhysMaterial.Get() == Box->Collider.Material.Get());
	TestTrue(TEXT("its body"), UTalusPhysicsComponent::FindFor(Hit.GetComponent()) == Body);
	const FVector Above(0, 0, 2000);
	Queries.LineTraceSingleByChannel(Hit, Above, FVector::ZeroVector, ECC_Visibility);
	TestEqual(TEXT("the capsule stands along Z"), Hit.ImpactPoint, FVector(0, 0, 1080), 0.01f);
	TestFalse(
		TEXT("it ignores the camera"), Queries.LineTraceSingleByChannel(Hit, Above, FVector::ZeroVector, ECC_Camera));
	FCollisionQueryParams Complex;
	Complex.bTraceComplex = true;
	Queries.LineTraceSingleByChannel(Hit, Above, FVector::ZeroVector, ECC_Visibility, Complex);
	TestEqual(TEXT("the sphere is complex collision"), Hit.ImpactPoint, FVector(0, 0, 1200), 0.01f);
	return true;
}

TALUS_TEST(FTalusGravityTest, "Talus.Body.FeelsGravitySources")
bool FTalusGravityTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UTalusBodyComponent* Moon = Game.AddCrate(FVector(5000, 0, 0));
	auto* Source = Game.Add<UTalusGravitySourceComponent>(nullptr);
	Source->Acceleration = 100.0f;
	Moon->GravitySource = Source->GetOwner();
	Moon->GravityScale = 2.0f;
	Game.Run(1.0);
	TestEqual(TEXT("toward the source"), Moon->GetLinearVelocity(), FVector(-200, 0, 0), 4.0f);
	Moon->SetCustomGravity(FVector(0, 50, 0));
	Game.Run(1.0);
	TestEqual(TEXT("custom"), Moon->GetLinearVelocity(), FVector(-200, 100, 0), 4.0f);
	Moon->ClearCustomGravity();

	const auto At = [&](double X, double Y, double Z) {
		Source->ApplySettings();
		return Game.Talus().GetGravityAt(FVector(X, Y, Z));
	};
	Source->Volume = ETalusGravityVolume::Sphere;
	Source->FalloffRadius = 400.0f;
	TestEqual(TEXT("inverse square"), At(0, 800, 0), FVector(0, -25, 0), 0.01f);
	TestEqual(TEXT("outside its volume"), At(0, 1100, 0), FVector(0, 0, -980), 0.01f);
	Source->GravityType = ETalusGravityType::Cube;
	Source->CubeExtent = FVector(1000, 100, 100);
	TestEqual(TEXT("the nearest face"), At(500, 200, 0), FVector(0, -100, 0), 0.01f);
	Source->GravityType = ETalusGravityType::Vector;
	Source->Volume = ETalusGravityVolume::Box;
	Source->VolumeExtent = FVector(3000, 10, 10);
	for (const ETalusAxis Axis : {ETalusAxis::PositiveX, ETalusAxis::NegativeY, ETalusAxis::PositiveZ})
	{
		Source->Axis = Axis;
		TestEqual(TEXT("along its axis"), At(2000, 0, 0), Talus::DirectionOf(Axis) * 100.0, 0.01f);
	}
	Source->SetWorldTransform(FTransform(FVector(0, 0, 700)));
	TestEqual(TEXT("it moves"), Game.Talus().GetGravityAt(FVector(0, 0, 700)), FVector(0, 0, 100), 0.01f);
	return true;
}
